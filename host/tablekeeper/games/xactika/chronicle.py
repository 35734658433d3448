"""A match of Xactika, as the history tells it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tablekeeper.core.words import Text
from tablekeeper.games.chronicle import Partnership, Progress
from tablekeeper.games.values import SheetRow, best_seats
from tablekeeper.games.xactika import scoring
from tablekeeper.games.xactika.events import Options
from tablekeeper.games.xactika.state import Round, State

_VARIANTS = {"high": Text("Most tricks"), "low": Text("Fewest tricks"), "bid": Text("Bidding")}


def sheet(state: State) -> Sequence[SheetRow]:
    rows = [_row(played, state.options) for played in scoring.scored_rounds(state)]
    return [*rows, SheetRow(Text("Adjusted"), state.adjustments)] if any(state.adjustments) else rows


def _row(played: Round, options: Options) -> SheetRow:
    details = {
        seat: Text("({tricks}/{bid})", tricks=tricks, bid=bid)
        for seat, tricks in enumerate(played.tricks_won)
        if (bid := played.bid_of(seat)) is not None
    }
    return SheetRow(
        Text("Round {round}", round=played.number), scoring.round_points(played, options), details
    )


class _Chronicle:
    has_partners = False

    def variant(self, options: Options) -> Text:
        return _VARIANTS[options.variant]

    def progress(self, state: State) -> Progress:
        return Progress(len(scoring.scored_rounds(state)), state.rounds_to_play)

    def whereabouts(self, progress: Progress) -> Text:
        return Text("Round {round} of {rounds}", round=progress.scored + 1, rounds=progress.planned)

    def partnerships(self, state: State) -> Sequence[Partnership]:
        return ()

    def highlights(self, state: State, players: Sequence[str]) -> Sequence[Text]:
        return list(_highlights(state, players)) if scoring.scored_rounds(state) else []


def _highlights(state: State, players: Sequence[str]) -> Iterator[Text]:
    rounds = scoring.scored_rounds(state)
    seats = range(state.seats)

    def best(counts: list[int]) -> list[str]:
        return [players[seat] for seat in best_seats(tuple(counts))]

    if state.options.variant == "bid":
        runs = [_longest_run(rounds, seat) for seat in seats]
        if max(runs) > 1:
            yield Text("{players} met {count} bids in a row.", players=best(runs), count=max(runs))
    if state.options.variant == "low":
        clean = [sum(played.tricks_won[seat] == 0 for played in rounds) for seat in seats]
        if any(clean):
            yield Text.counted(
                "{players} got through {count} round without a trick.",
                "{players} got through {count} rounds without a trick.",
                max(clean),
                players=best(clean),
            )
    elif len(rounds) > 1:
        most = [max(played.tricks_won[seat] for played in rounds) for seat in seats]
        yield Text(
            "The most tricks in one round, {count}, went to {players}.", count=max(most), players=best(most)
        )
    if state.phase == "finished" and len(rounds) < state.options.rounds:
        yield Text(
            "The match ended early, after round {round} of {rounds}.",
            round=len(rounds),
            rounds=state.options.rounds,
        )


def _longest_run(rounds: Sequence[Round], seat: int) -> int:
    met = (played.bid_of(seat) == played.tricks_won[seat] for played in rounds)
    return max((len(list(run)) for is_met, run in groupby(met) if is_met), default=0)


CHRONICLE = _Chronicle()
