"""`tablekeeper replay`."""

from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.cli.console import printable, say
from tablekeeper.cli.score_sheet import print_score_sheet
from tablekeeper.core.words import Text
from tablekeeper.records import transcript
from tablekeeper.records.parsing import json_line

app = typer.Typer()


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A transcript in JSON Lines, of up to 5 MB.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Replay a transcript and print its score sheet. Exits 1 if any event was refused.

    Example: tablekeeper replay match.jsonl --json
    """
    match, refusals = transcript.replay(transcript.read_transcript(file))
    refused = [
        {"line": line, "code": refusal.code, "message": say(match.explain(refusal))}
        for line, refusal in refusals.items()
    ]
    if as_json:
        print(json_line(match.result(refused=refused)))
    else:
        print_score_sheet(match)
        for facts in refused:
            print(printable(say(Text("Line {line} was refused: {message}", **facts))))
    raise typer.Exit(1 if refused else 0)
