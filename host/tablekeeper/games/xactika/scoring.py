"""Points, totals and winners."""

from tablekeeper.games.values import Outcome, best_seats
from tablekeeper.games.xactika.events import Options
from tablekeeper.games.xactika.state import Revoke, Round, State


def round_points(played: Round, options: Options) -> tuple[int, ...]:
    # In the low variant a penalty adds points, since the fewest win.
    penalty = options.revoke_penalty if options.variant == "low" else -options.revoke_penalty
    revokers = [revoke.seat for revoke in played.revokes]
    return tuple(
        _points(won, played.bid_of(seat)) + penalty * revokers.count(seat)
        for seat, won in enumerate(played.tricks_won)
    )


def _points(tricks_won: int, bid: int | None) -> int:
    return tricks_won if bid in (None, tricks_won) else -abs(tricks_won - (bid or 0))


def scored_rounds(state: State) -> tuple[Round, ...]:
    return state.rounds[:-1] if state.in_round else state.rounds


def totals(state: State) -> tuple[int, ...]:
    rows = [round_points(played, state.options) for played in scored_rounds(state)]
    return tuple(map(sum, zip(state.adjustments, *rows, strict=True)))


def winners(state: State) -> tuple[int, ...]:
    if state.phase != "finished":
        return ()
    return best_seats(totals(state), fewest_wins=state.options.variant == "low")


def exact_bids(state: State) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """By seat, the bids that were met and the bids that were made."""
    rounds = [played for played in scored_rounds(state) if played.bids]
    seats = range(state.seats)
    met = tuple(sum(played.bid_of(seat) == played.tricks_won[seat] for played in rounds) for seat in seats)
    return met, (len(rounds),) * state.seats


def revokes(state: State) -> list[Revoke]:
    """In order, and one for each round, trick and seat."""
    found = [*state.unscored_revokes, *(revoke for played in state.rounds for revoke in played.revokes)]
    by_place = {(revoke.round, revoke.place): revoke for revoke in found}
    return [by_place[place] for place in sorted(by_place)]


def outcome(state: State) -> Outcome:
    proven = [{"round": found.round, "trick": found.trick, "seat": found.seat} for found in revokes(state)]
    return Outcome(state.phase == "finished", totals(state), winners(state), {"revokes": proven})
