"""Finds the commands, and turns our errors into a message and an exit code."""

import importlib
import io
import os
import pkgutil
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from tablekeeper.cli import commands
from tablekeeper.cli.console import tell
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text

_INTERRUPTED = 130


def _print_version(wanted: bool) -> None:
    if wanted:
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


def build_app(first_argument: str | None) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    # Importing only the command asked for keeps OpenCV and FastAPI out of the quick ones.
    for name in [first_argument] if first_argument in names else names:
        app.add_typer(importlib.import_module(f"{commands.__name__}.{name}").app)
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
    try:
        build_app(arguments[0] if arguments else None)(arguments, prog_name="tablekeeper")
    finally:
        _flush_results()


def _flush_results() -> None:
    """Now, since a failure at the interpreter's exit could not be worded."""
    try:
        print(end="", flush=True)
    except OSError:
        # What is still buffered must go somewhere, or the exit would fail on it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
