"""`tablekeeper backup`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.cli.console import printable, tell
from tablekeeper.core.words import Text
from tablekeeper.records.backup import default_name, write_backup

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[
        str, typer.Argument(help="The ZIP file to write, or a folder for one named by the date.")
    ] = ".",
) -> None:
    """Save matches, tags, editions, rooms, jig runs and settings in one file. The server may keep running.

    Example: tablekeeper backup club.zip
    """
    is_folder = file.endswith(("/", os.sep)) or os.path.isdir(file)  # noqa: PTH112 (this one never raises)
    target = Path(file, default_name()) if is_folder else Path(file)
    contents = write_backup(target)
    tell(Text("Backed up ({contents}).", contents=contents.describe()))
    print(printable(str(target)))
