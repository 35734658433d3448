"""`tablekeeper serve`."""

import ctypes
import gc
import os
import platform
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Annotated

import typer

from tablekeeper.app.addresses import DEFAULT_PORT, invitation
from tablekeeper.cli.console import say, tell
from tablekeeper.cli.reader_option import ReaderOption
from tablekeeper.core import home
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.locks import is_serving
from tablekeeper.core.words import Text

app = typer.Typer()
_M_ARENA_MAX = -8


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = DEFAULT_PORT,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones and tablets on this network in.")] = False,
    bench: Annotated[bool, typer.Option("--bench", help="Use simulated devices, and no real ones.")] = False,
    reader: ReaderOption = None,
    open_page: Annotated[bool, typer.Option("--open", help="Open the page, if there is a browser.")] = False,
) -> None:
    """Serve the table's page, and resume the last match.

    Example: tablekeeper serve --reader rc522:0.0
    """
    if open_page and is_serving(home.data_folder()):
        # A second double click, after the browser was closed.
        tell(Text("tablekeeper is running already. Its own window has the page's address."))
        _open_browser(f"http://127.0.0.1:{port}/")
        return
    _share_one_heap()
    with ExitStack() as opened:
        with _loading():
            from tablekeeper.app.assembly import open_app
            from tablekeeper.records.tables import MAIN_TABLE
            from tablekeeper.web.server import Server, listen, listen_for_https

            program = opened.enter_context(open_app(reader=reader, bench=bench, lan=lan))
            listener = opened.enter_context(listen(port, lan=lan))
            server = Server(program)
        port = listener.getsockname()[1]
        address = f"http://127.0.0.1:{port}/"
        print(say(Text("The table is at {address}", address=address)), flush=True)
        if problem := program.store.database.problem:
            tell(problem)
        if lan:
            try:
                server.add_https(opened.enter_context(listen_for_https(port)), port)
            except TablekeeperError as error:
                tell(Text("Without HTTPS, no phone can be a camera or a reader. {reason}", reason=error.text))
            _invite_phones(invitation("join", program.tables[MAIN_TABLE].seats.joining.code(), port))
        tell(Text("Open that address in a browser. Ctrl-C stops the server; the match is kept."))
        if open_page:
            # Some browsers are waited for until they close.
            threading.Thread(target=_open_browser, args=[address], name="browser", daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _share_one_heap() -> None:
    """glibc gives threads heaps of their own, and each would keep the room that its pictures once took."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextmanager
def _loading() -> Iterator[None]:
    """What is loaded stays, so no collection need walk it: not now, nor later while a card passes."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _open_browser(address: str) -> None:
    import webbrowser

    # With no desktop, Linux would start a text browser in this terminal.
    if sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        webbrowser.open(address)


def _invite_phones(link: str) -> None:
    import segno

    segno.make(link, micro=False).terminal(out=sys.stderr, compact=True)
    tell(
        Text("Phones join at {link}. To use a tablet as the table's screen, run: tablekeeper pair", link=link)
    )
