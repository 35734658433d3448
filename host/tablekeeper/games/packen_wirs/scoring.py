"""Money. It is never stored, only added up from the deliveries."""

from tablekeeper.games.packen_wirs.state import Delivery, State
from tablekeeper.games.values import Outcome, best_seats


def judged(state: State) -> tuple[Delivery, ...]:
    """Pay is due at the verdict, even while the bonus is still to be drawn."""
    return (*state.done, state.delivery) if state.delivery and state.phase == "bonus" else state.done


def payout(delivery: Delivery, seats: int) -> tuple[int, ...]:
    pay = delivery.load.pay if delivery.ok else 0
    return tuple(
        pay * (seat in (delivery.seat, delivery.helper)) + delivery.coins * (seat == delivery.seat)
        for seat in range(seats)
    )


def money(state: State) -> tuple[int, ...]:
    payouts = [payout(delivery, state.seats) for delivery in judged(state)]
    return tuple(map(sum, zip(state.adjustments, *payouts, strict=True)))


def outcome(state: State) -> Outcome:
    finished = state.phase == "finished"
    scores = money(state)
    spaces = {mover.name: mover.space for mover in state.movers}
    return Outcome(finished, scores, best_seats(scores) if finished else (), {"movers": spaces})


def clean_carries(state: State) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """By seat, the carries that came off and all the carries, as player or as helper."""
    carries = [
        [delivery for delivery in judged(state) if seat in (delivery.seat, delivery.helper)]
        for seat in range(state.seats)
    ]
    return tuple(sum(bool(carry.ok) for carry in own) for own in carries), tuple(map(len, carries))
