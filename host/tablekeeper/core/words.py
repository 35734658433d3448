"""Sentences that are translated when shown, since each viewer has their own language.

English is the source. `locale/ja/*.po` and each game's own `locale/` folder hold the Japanese.
"""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache
from pathlib import Path, PurePath
from typing import Any, Self

LANGUAGES = ("en", "ja")
_PACKAGE_FOLDER = Path(__file__).parent.parent
_STOPS = tuple(".!?。！？")
_PLACEHOLDER = re.compile(r"(\{[^{}]*\})")


class Text:
    """An English `str.format` template with its facts. A fact may itself be a `Text`."""

    def __init__(self, template: str, /, **facts: object) -> None:
        self.template = template
        self.facts = facts
        self.plural: str | None = None

    @classmethod
    def counted(cls, singular: str, plural: str, /, count: int, **facts: object) -> Self:
        """A sentence whose form depends on the fact `count`, by each language's own rule."""
        text = cls(singular, count=count, **facts)
        text.plural = plural
        return text

    def __str__(self) -> str:
        return Translator("en").say(self)

    def __repr__(self) -> str:
        return f"Text({self.template!r}, {self.facts!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and (self.template, self.facts) == (other.template, other.facts)

    def __hash__(self) -> int:
        return hash(self.template)


class Written(str):
    """A fact that is written in signs, with what a voice says for it."""

    aloud: str

    def __new__(cls, signs: str, aloud: str = "") -> Self:
        written = super().__new__(cls, signs)
        written.aloud = aloud
        return written


class Translator:
    """Puts templates into one language.

    `glossary` swaps terms for plainer ones. `hides_paths` is for readers who do not own this machine.
    """

    def __init__(
        self, language: str, glossary: Mapping[str, str] | None = None, *, hides_paths: bool = False
    ) -> None:
        self.language = language
        self._hides_paths = hides_paths
        self._glossary = glossary or {}

    def __call__(self, template: str, /, **facts: object) -> str:
        return self._filled(catalogue(self.language).get(template, (template,))[0], facts)

    def say(self, text: Text) -> str:
        if text.plural is None:
            return self(text.template, **text.facts)
        forms = catalogue(self.language).get(text.template, (text.template, text.plural))
        return self._filled(forms[_plural_form(self.language, text.facts["count"])], text.facts)

    def paragraph(self, sentences: Iterable[Text]) -> str:
        return ("" if self.language == "ja" else " ").join(map(self.say, sentences))

    def aloud(self, sentences: Iterable[Text], readings: Mapping[str, str]) -> str:
        """For a voice. `readings` stand in for the facts that are those names."""
        said = [self.say(_as_said(sentence, readings)) for sentence in sentences]
        stop = "。" if self.language == "ja" else "."
        return " ".join(each if each.endswith(_STOPS) else each + stop for each in said)

    def _filled(self, template: str, facts: Mapping[str, object]) -> str:
        sentence = self._plain(template).format_map({name: self._fact(fact) for name, fact in facts.items()})
        # A fact may hold half a character, from JSON or a file's name, which no output could encode.
        return sentence.encode(errors="replace").decode()

    def _fact(self, fact: object) -> object:
        if isinstance(fact, Text):
            return self.say(fact)
        if self._hides_paths and isinstance(fact, PurePath):
            return "…"
        if isinstance(fact, list | tuple):
            return ("、" if self.language == "ja" else ", ").join(str(self._fact(item)) for item in fact)
        return fact

    def _plain(self, template: str) -> str:
        if not self._glossary:
            return template
        # Before the facts go in, so that a player called Rounder keeps their name.
        parts = _PLACEHOLDER.split(template)
        for term, plain in self._glossary.items():
            if not any(term in part for part in parts[::2]):
                continue
            pattern = re.compile(f"(?<![A-Za-z]){re.escape(term)}")
            parts[::2] = [pattern.sub(plain, part) for part in parts[::2]]
        return "".join(parts)


def _as_said(fact: Any, readings: Mapping[str, str]) -> Any:
    if isinstance(fact, Text):
        said = copy(fact)
        said.facts = {name: _as_said(inner, readings) for name, inner in fact.facts.items()}
        return said
    if isinstance(fact, list | tuple):
        return [_as_said(item, readings) for item in fact]
    if isinstance(fact, Written):
        return fact.aloud
    return readings.get(fact, fact) if isinstance(fact, str) else fact


def _plural_form(language: str, count: Any) -> int:
    from gettext import c2py

    from babel.messages.plurals import get_plural

    return int(c2py(get_plural(language).plural_expr)(count))


def catalogue_files(language: str) -> list[Path]:
    """The shared catalogues, then those that the games keep in their own folders."""
    shared = _PACKAGE_FOLDER.glob(f"locale/{language}/*.po")
    return [*sorted(shared), *sorted(_PACKAGE_FOLDER.glob(f"games/*/locale/{language}*.po"))]


@cache
def catalogue(language: str) -> dict[str, tuple[str, ...]]:
    """By English template, its forms in this language: one, unless the sentence is counted."""
    translations = {}
    for path in catalogue_files(language):
        # Here, since English has no catalogue and need not wait for Babel to load.
        from babel.messages.pofile import read_po

        with path.open("rb") as file:
            for entry in read_po(file, locale=language):
                translations[_forms(entry.id)[0]] = _forms(entry.string or "")
    translations.pop("", None)
    return translations


def _forms(message: str | list[str] | tuple[str, ...]) -> tuple[str, ...]:
    return (message,) if isinstance(message, str) else tuple(message)
