"""What is shown when a match is over."""

from dataclasses import dataclass

from tablekeeper.core.words import Text
from tablekeeper.games.values import SheetRow
from tablekeeper.records.match import Match
from tablekeeper.records.results import ranks_in
from tablekeeper.web.score_chart import Chart, score_chart

_MOST_HIGHLIGHTS = 2


@dataclass(frozen=True)
class Ending:
    # Rank and seat, the best first.
    ranking: list[tuple[int, int]]
    sheet: list[SheetRow]
    chart: Chart | None
    highlights: list[Text]
    fewest_wins: bool


def ending_of(match: Match) -> Ending | None:
    if not match.outcome.finished:
        return None
    game = match.game
    sheet = list(game.sheet(match.state))
    highlights = game.chronicle.highlights(match.state, match.header.players) if game.chronicle else ()
    return Ending(
        sorted((rank, seat) for seat, rank in enumerate(ranks_in(match.header, match.result()))),
        sheet,
        score_chart(sheet) if sheet else None,
        list(highlights[:_MOST_HIGHLIGHTS]),
        game.fewest_wins(match.header.options),
    )
