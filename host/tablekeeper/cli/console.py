"""The terminal's side of words: the user's language, and messages on standard error."""

import os
import sys
import unicodedata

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
