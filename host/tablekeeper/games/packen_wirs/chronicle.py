"""A match of Packen Wir's, as the history tells it."""

from collections.abc import Iterator, Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.chronicle import Partnership, Progress
from tablekeeper.games.packen_wirs import labels, scoring
from tablekeeper.games.packen_wirs.events import Options
from tablekeeper.games.packen_wirs.state import Delivery, State
from tablekeeper.games.values import SheetRow

_MOST_DEAREST = 2


def sheet(state: State) -> Sequence[SheetRow]:
    rows = [_row(state, delivery) for delivery in scoring.judged(state)]
    return [*rows, SheetRow(Text("Adjusted"), state.adjustments)] if any(state.adjustments) else rows


def _row(state: State, delivery: Delivery) -> SheetRow:
    return SheetRow(
        labels.named(state.edition, delivery.load.card),
        scoring.payout(delivery, state.seats),
        details={delivery.seat: Text("(bonus {coins})", coins=delivery.coins)} if delivery.coins else {},
        seats=_carriers(delivery),
        ok=delivery.ok,
    )


def _carriers(delivery: Delivery) -> tuple[int, ...]:
    return (delivery.seat,) if delivery.helper is None else (delivery.seat, delivery.helper)


class _Chronicle:
    has_partners = True

    def variant(self, options: Options) -> Text:
        return labels.named(options.edition, options.edition.name)

    def progress(self, state: State) -> Progress:
        # The last card is never delivered.
        return Progress(len(scoring.judged(state)), len(state.edition.furniture) - 1)

    def whereabouts(self, progress: Progress) -> Text:
        return Text(
            "Deliveries made: {made} of {planned}",
            made=progress.scored,
            planned=max(progress.planned, progress.scored),
        )

    def partnerships(self, state: State) -> Sequence[Partnership]:
        return [
            Partnership((delivery.seat, delivery.helper), bool(delivery.ok))
            for delivery in scoring.judged(state)
            if delivery.helper is not None
        ]

    def highlights(self, state: State, players: Sequence[str]) -> Sequence[Text]:
        return list(_highlights(state, players)) if scoring.judged(state) else []


def _highlights(state: State, players: Sequence[str]) -> Iterator[Text]:
    judged = scoring.judged(state)
    clean = [delivery for delivery in judged if delivery.ok]
    best_pay = max((delivery.load.pay for delivery in clean), default=0)
    dearest = [delivery for delivery in clean if delivery.load.pay == best_pay]
    # More than that would be a list, and nothing special.
    if len(dearest) <= _MOST_DEAREST:
        for delivery in dearest:
            yield Text(
                "No delivery paid more than {card}: {pay} each for {players}.",
                card=labels.named(state.edition, delivery.load.card),
                pay=best_pay,
                players=[players[seat] for seat in _carriers(delivery)],
            )
    yield Text("Deliveries that came off: {clean} of {all}.", clean=len(clean), all=len(judged))
    if state.ended_early:
        yield Text("The match ended early.")


CHRONICLE = _Chronicle()
