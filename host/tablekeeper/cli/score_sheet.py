"""A match's score sheet, for the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text as Plain

from tablekeeper.cli.console import printable, say
from tablekeeper.core.words import Text
from tablekeeper.records.match import Match

# Wide enough that ten names are never cut short when the output goes to a file.
_UNWRAPPED_COLUMNS = 2000


def print_table(table: Table) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _UNWRAPPED_COLUMNS
    console.print(table)


def cell(text: str) -> Plain:
    """Users' words as they are, never as markup."""
    return Plain(printable(text.replace("\n", " ")))


def print_score_sheet(match: Match) -> None:
    players = match.header.players
    outcome = match.outcome
    table = Table(box=box.SIMPLE, show_footer=True, show_edge=False)
    table.add_column(say(match.game.title), footer=say(Text("Total")))
    for name, score in zip(players, outcome.scores, strict=True):
        table.add_column(cell(name), footer=str(score), justify="right", overflow="fold")
    for row in match.game.sheet(match.state):
        table.add_row(cell(say(row.label)), *map(str, row.points))
    print_table(table)
    winners = [players[seat] for seat in outcome.winners]
    verdict = Text("Winner: {names}", names=winners) if winners else Text("The match is not finished.")
    print()
    for remark in match.game.remarks(match.state, players):
        print(printable(say(remark)))
    print(printable(say(verdict)))
