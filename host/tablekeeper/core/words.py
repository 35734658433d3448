"""Sentences that are translated when shown, since each viewer has their own language."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Protocol, runtime_checkable

from babel.messages.pofile import read_po

LANGUAGES = ("en", "ja")
_PACKAGE_FOLDER = Path(__file__).parent.parent
_PLACEHOLDER = re.compile(r"(\{[^{}]*\})")


@runtime_checkable
class Sentence(Protocol):
    """A `Text`, or a game's `Phrase`."""

    template: str
    facts: dict[str, object]


class Text:
    """An English `str.format` template with its facts. A fact may itself be a `Text`."""

    def __init__(self, template: str, /, **facts: object) -> None:
        self.template = template
        self.facts = facts

    def __str__(self) -> str:
        return Translator("en").say(self)

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and (self.template, self.facts) == (other.template, other.facts)

    def __hash__(self) -> int:
        return hash(self.template)


class Translator:
    """Puts templates into one language. `glossary` swaps terms for plainer ones."""

    def __init__(self, language: str, glossary: Mapping[str, str] | None = None) -> None:
        self.language = language
        self._glossary = glossary or {}

    def __call__(self, template: str, /, **facts: object) -> str:
        worded = self._plain(catalogue(self.language).get(template, template))
        sentence = worded.format_map({name: self._fact(fact) for name, fact in facts.items()})
        # A fact may hold half a character, from JSON or a file's name, which no output could encode.
        return sentence.encode(errors="replace").decode()

    def say(self, text: Sentence) -> str:
        return self(text.template, **text.facts)

    def _fact(self, fact: object) -> object:
        if isinstance(fact, Sentence):
            return self.say(fact)
        if isinstance(fact, list | tuple):
            return ("、" if self.language == "ja" else ", ").join(str(self._fact(item)) for item in fact)
        return fact

    def _plain(self, template: str) -> str:
        # Before the facts go in, so that a player called Rounder keeps their name.
        parts = _PLACEHOLDER.split(template)
        for term, plain in self._glossary.items():
            pattern = re.compile(f"(?<![A-Za-z]){re.escape(term)}")
            parts[::2] = [pattern.sub(plain, part) for part in parts[::2]]
        return "".join(parts)


def catalogue_files(language: str) -> list[Path]:
    """The shared catalogues, then those that the games keep in their own folders."""
    shared = _PACKAGE_FOLDER.glob(f"locale/{language}/*.po")
    return [*sorted(shared), *sorted(_PACKAGE_FOLDER.glob(f"games/*/locale/{language}*.po"))]


@cache
def catalogue(language: str) -> dict[str, str]:
    translations: dict[str, str] = {}
    for path in catalogue_files(language):
        with path.open("rb") as file:
            translations |= {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id}
    return translations
