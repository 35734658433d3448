"""`tablekeeper print`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tablekeeper.cli.commands.editions import EditionArgument, GameOption, chosen_edition
from tablekeeper.cli.console import printable, tell, terminal_translator
from tablekeeper.core.outputs import OutputKind, write_output
from tablekeeper.core.words import Text, Translator
from tablekeeper.editions.shelf import file_stem
from tablekeeper.games.editions import Paper

app = typer.Typer()
_KIT = OutputKind(lambda data: data.startswith(b"%PDF") and b"/Author (tablekeeper)" in data)


@app.command("print")
def print_edition(
    edition: EditionArgument = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The PDF. By default it is named after the edition.")
    ] = None,
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The size of the paper.")] = "a4",
    language: Annotated[Literal["en", "ja"] | None, typer.Option(help="By default, the terminal's.")] = None,
    game: GameOption = None,
) -> None:
    """Make a PDF of an edition: its board, cards, chips, room floor and carpet.

    Example: tablekeeper print mine.toml --out mine.pdf
    """
    chosen = chosen_edition(edition, game)
    path = out or Path(f"{file_stem(chosen.name)}.pdf")
    translator = Translator(language) if language else terminal_translator()
    write_output(path, chosen.part.pdf(chosen.record, paper, translator.say), _KIT)
    print(printable(str(path)))
    tell(Text("Print it at 100% (actual size), on one side of the paper."))
