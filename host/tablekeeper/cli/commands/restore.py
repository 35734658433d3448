"""`tablekeeper restore`."""

from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.cli.console import printable, say, tell
from tablekeeper.core.words import Text
from tablekeeper.records.restore import restore_backup

app = typer.Typer()


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or the folder that it was unpacked into.")],
) -> None:
    """Replace this machine's data and settings with a backup, and keep the old ones.

    Example: tablekeeper restore club.zip
    """
    try:
        restored = restore_backup(file)
    except KeyboardInterrupt:
        tell(Text("The restore was stopped. The data is either all as it was, or all restored."))
        raise
    print(say(Text("Restored ({contents}).", contents=restored.contents.describe())))
    if restored.kept_in:
        print(printable(say(Text("What was here before is kept in {folder}", folder=restored.kept_in))))
    if restored.kept_pairing:
        tell(
            Text(
                "This machine's pairing card and paired screens still work. Those of another machine do not."
            )
        )
    else:
        tell(
            Text(
                "Earlier pairing cards and paired screens no longer work. "
                "Make a new card with: tablekeeper pair --card pairing.pdf"
            )
        )
