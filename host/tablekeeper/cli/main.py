"""Finds the commands, and turns our errors into a message and an exit code."""

import importlib
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from tablekeeper.cli import commands
from tablekeeper.cli.console import tell, telling_notices
from tablekeeper.core import home, moves
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text

_INTERRUPTED = 130


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("tablekeeper"))
        raise typer.Exit


def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Keep score and referee at a real table.

    Example: tablekeeper serve
    """


def build_app(command: str | None) -> typer.Typer:
    """Imports only `command`, which keeps OpenCV and FastAPI out of --help and of the quick ones."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    if command in commands.names():
        app.add_typer(importlib.import_module(f"{commands.__name__}.{command}").app)
    else:
        for name in commands.names():
            app.command(name, help=commands.help_of(name))(lambda: None)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Transcripts and tables are UTF-8 whatever the terminal's locale, so that a redirect is safe.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        _run(arguments)
    except TablekeeperError as error:
        tell(error.text)
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        tell(
            Text(
                "Cannot use {path}: {reason}. Check the permissions and the free space.",
                path=error.filename or Text("standard output"),
                reason=error.strerror or error,
            )
        )
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    command = next((word for word in arguments if not word.startswith("-")), None)
    try:
        with _ending_as_at_ctrl_c(), telling_notices():
            _mend_a_cut_restore()
            build_app(command)(arguments, prog_name="tablekeeper")
    finally:
        _flush_results()


def _mend_a_cut_restore() -> None:
    """Before any command, so that none of them meets half of the old data and half of the new."""
    if os.path.lexists(home.data_folder() / moves.JOURNAL):
        from tablekeeper.records.restore import take_back_a_cut_restore

        if take_back_a_cut_restore():
            tell(Text("A restore was cut short, so the earlier data is back in place. Restore again."))


@contextmanager
def _ending_as_at_ctrl_c() -> Iterator[None]:
    """Left to themselves these signals would end the process with its drafts and devices as they were."""
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    # Under nohup, SIGHUP is ignored and must stay so.
    fatal = [number for number in endings if signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _flush_results() -> None:
    """Now, since a failure at the interpreter's exit could not be worded."""
    try:
        print(end="", flush=True)
    except OSError:
        # What is still buffered must go somewhere, or the exit would fail on it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
