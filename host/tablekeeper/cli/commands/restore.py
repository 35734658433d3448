"""`tablekeeper restore`."""

from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.cli.console import printable, say
from tablekeeper.core.words import Text
from tablekeeper.records.restore import restore_backup

app = typer.Typer()


@app.command()
def restore(file: Annotated[Path, typer.Argument(help='A file that "tablekeeper backup" made.')]) -> None:
    """Replace this machine's data and settings with a backup, and keep the old ones. Stop the server first.

    Example: tablekeeper restore club.zip
    """
    restored = restore_backup(file)
    print(say(Text("Restored ({contents}).", contents=restored.contents.describe())))
    if restored.kept_in:
        print(printable(say(Text("What was here before is kept in {folder}", folder=restored.kept_in))))
