"""The terminal's side of words: the user's language, and messages on standard error."""

import locale
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from tablekeeper.core.notices import LOGGER
from tablekeeper.core.words import Text, Translator

# Control characters, line separators, and the marks that override the direction of text.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def terminal_translator() -> Translator:
    chosen = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    # Windows sets none of those, and spells the language out.
    chosen = chosen or locale.setlocale(locale.LC_CTYPE)
    return Translator("ja" if chosen.startswith(("ja", "Japanese")) else "en")


def say(text: Text) -> str:
    return _TerminalTranslator(terminal_translator().language).say(text)


def tell(text: Text) -> None:
    """Progress and messages. Results go to standard output instead."""
    print(printable(say(text)), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Shows control characters as escapes, so that a name in a file cannot drive the terminal."""
    return "\n".join(map(one_line, text.split("\n")))


def one_line(text: str) -> str:
    """Also escapes line breaks, so that a name cannot forge a line of its own."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


class _TerminalTranslator(Translator):
    """A sentence may have line breaks of its own. The names and paths in it may not."""

    def _fact(self, fact: object) -> object:
        worded = super()._fact(fact)
        return one_line(str(worded)) if isinstance(fact, str | PurePath | Exception) else worded


@contextmanager
def telling_notices() -> Iterator[None]:
    """Says each notice, such as a file's encoding, once and in the user's language."""
    handler = _Notices()
    LOGGER.addHandler(handler)
    try:
        yield
    finally:
        LOGGER.removeHandler(handler)


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._told: set[Text] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if isinstance(record.msg, Text) and record.msg not in self._told:
            self._told.add(record.msg)
            tell(record.msg)
