"""The terminal's side of words: the user's language, and messages on standard error."""

import logging
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from tablekeeper.core.notices import LOGGER
from tablekeeper.core.words import Text, Translator


def terminal_translator() -> Translator:
    chosen = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return Translator("ja" if chosen.startswith("ja") else "en")


def say(text: Text) -> str:
    return terminal_translator().say(text)


def tell(text: Text) -> None:
    """Progress and messages. Results go to standard output instead."""
    print(printable(say(text)), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Shows control characters as escapes, so that a name in a file cannot drive the terminal."""
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) == "Cc" and char != "\n" else char for char in text
    )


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
