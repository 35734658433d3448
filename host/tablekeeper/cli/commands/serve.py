"""`tablekeeper serve`."""

import gc
import sys
from contextlib import suppress
from typing import Annotated

import segno
import typer

from tablekeeper.app.addresses import DEFAULT_PORT, invitation
from tablekeeper.app.assembly import open_app
from tablekeeper.cli.console import say, tell
from tablekeeper.cli.readers import ReaderOption
from tablekeeper.core.words import Text
from tablekeeper.records.store import MAIN_TABLE
from tablekeeper.web.server import Server, listen

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = DEFAULT_PORT,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones and tablets on this network in.")] = False,
    bench: Annotated[bool, typer.Option("--bench", help="Use simulated devices, and no real ones.")] = False,
    reader: ReaderOption = None,
) -> None:
    """Serve the table's page, and resume the last match.

    Example: tablekeeper serve --reader rc522:0.0
    """
    with open_app(reader=reader, bench=bench, lan=lan) as program, listen(port, lan=lan) as listener:
        server = Server(program)
        port = listener.getsockname()[1]
        # A full collection would walk all that was imported, and stall the reader while a card passes.
        gc.freeze()
        address = f"http://127.0.0.1:{port}/"
        print(say(Text("The table is at {address}", address=address)), flush=True)
        if lan:
            _invite_phones(invitation("join", program.tables[MAIN_TABLE].seats.joining.code(), port))
        tell(Text("Open that address in a browser. Ctrl-C stops the server; the match is kept."))
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _invite_phones(link: str) -> None:
    segno.make(link, micro=False).terminal(out=sys.stderr, compact=True)
    tell(
        Text("Phones join at {link}. To use a tablet as the table's screen, run: tablekeeper pair", link=link)
    )
