"""`tablekeeper editions`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.cli.console import one_line, printable, say, tell, terminal_translator
from tablekeeper.core import files
from tablekeeper.core.words import Text
from tablekeeper.editions import document, shelf
from tablekeeper.editions.document import Edition

app = typer.Typer(
    name="editions",
    no_args_is_help=True,
    help="Boards and cards that owners have described.\n\nExample: tablekeeper editions list",
)

EditionArgument = Annotated[
    str | None, typer.Argument(help="A TOML file, or the name of a saved edition. By default, the stand-in.")
]
GameOption = Annotated[str | None, typer.Option(help="The game whose stand-in is meant.")]


def chosen_edition(wanted: str | None, game: str | None) -> Edition:
    if wanted is None:
        return document.default_edition(game)
    if wanted.lower().endswith(".toml") or os.path.isfile(wanted):  # noqa: PTH113 (never raises)
        return document.read_edition(Path(wanted))
    return shelf.find(wanted).require_edition()


@app.command("list")
def list_editions() -> None:
    """List the saved editions. Exits 1 if a file among them is wrong.

    Example: tablekeeper editions list
    """
    saved_editions = shelf.saved_editions()
    for saved in saved_editions:
        if saved.edition:
            print(one_line(f"{saved.key}: {saved.edition.name} ({say(saved.edition.summary)})"))
        elif saved.problem:
            tell(saved.problem)
    if not saved_editions:
        tell(Text("No edition is saved. Describe one on the Editions page, or add a file."))
    raise typer.Exit(1 if any(saved.problem for saved in saved_editions) else 0)


@app.command()
def show(edition: EditionArgument = None, game: GameOption = None) -> None:
    """Check an edition, and print it as commented TOML.

    Example: tablekeeper editions show > mine.toml
    """
    print(printable(document.as_toml(chosen_edition(edition, game), terminal_translator())), end="")


@app.command()
def add(file: Annotated[Path, typer.Argument(help="An edition in TOML, of up to 0.2 MB.")]) -> None:
    """Check an edition's file, and save it for the start page.

    Example: tablekeeper editions add mine.toml
    """
    text = files.read_text(file, document.LIMIT_BYTES)
    print(printable(str(shelf.save(document.parse_edition(text, file), text).path)))
