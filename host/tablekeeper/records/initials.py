"""Initials in place of names, for a report that is to be published."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from tablekeeper.core.names import folded, name_key

_KANA = re.compile(r"(?:HIRAGANA|KATAKANA) LETTER (?:SMALL )?([A-Z]+)")
# Unicode spells these by Kunrei, and people sign by Hepburn.
_HEPBURN = {"TI": "C", "HU": "F", "ZI": "J", "DI": "J", "DU": "Z"}
_LETTER_OR_DIGIT = r"[a-z0-9\u00c0-\u024f]"


class Initials:
    """Each person is given as all their names, the present one first. No two of `people` get the same.

    `bystanders` are those whom only a note may mention.
    """

    def __init__(self, people: Sequence[Sequence[str]], bystanders: Iterable[Sequence[str]] = ()) -> None:
        plain = [_initials(names) for names in people]
        seen: Counter[str] = Counter()
        self._by_key = {name_key(name): _initials(names) for names in bystanders for name in names}
        self._by_name = {}
        for names, initials in zip(people, plain, strict=True):
            seen[initials] += 1
            unique = (
                f"{initials.removesuffix('.')}{seen[initials]}" if plain.count(initials) > 1 else initials
            )
            self._by_name[names[0]] = unique
            self._by_key.update(dict.fromkeys(map(name_key, names), unique))
        # People write "Ken" for Ken Tanaka, and 田中 for 田中さん.
        for key, initials in list(self._by_key.items()):
            for part in re.split(r" |(?:さん|くん|ちゃん|君)$", key):
                if len(part) > 1 and part.isalpha():
                    self._by_key.setdefault(part, initials)
        longest_first = sorted(self._by_key, key=len, reverse=True)
        self._mention = re.compile("|".join(map(_as_a_word, longest_first)))

    def of(self, name: str) -> str:
        return self._by_name[name]

    def within(self, text: str) -> str:
        """Replaces every known spelling, in any case or width, and leaves the rest as it was typed."""
        # A half-width kana and its voicing mark fold into one character.
        pieces = re.findall(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", text, re.DOTALL)
        folds = [folded(piece) or " " for piece in pieces]
        piece_at = [index for index, fold in enumerate(folds) for _ in fold]
        for found in self._mention.finditer("".join(folds)):
            first = piece_at[found.start()]
            last = piece_at[found.end() - 1]
            pieces[first : last + 1] = [self._by_key[name_key(found[0])], *[""] * (last - first)]
        return "".join(pieces)


def _as_a_word(key: str) -> str:
    """Ken is not in "broken". Japanese has no spaces to tell by."""
    before = f"(?<!{_LETTER_OR_DIGIT})" if re.match(_LETTER_OR_DIGIT, key[0]) else ""
    after = f"(?!{_LETTER_OR_DIGIT})" if re.match(_LETTER_OR_DIGIT, key[-1]) else ""
    return before + " +".join(map(re.escape, key.split())) + after


def _initials(names: Sequence[str]) -> str:
    """In Latin letters if any spelling tells them. Kanji do not, so the first of them stands in."""
    for name in names:
        words = [word for word in name_key(name).split() if word[0].isalpha()]
        letters = [_latin(word[0]) for word in words[:2]]
        if letters and all(letters):
            return "".join(f"{letter}." for letter in letters)
    key = name_key(names[0])
    # A name of one character would stay whole.
    return f"{key[0].upper()}." if len(re.sub("さん$|くん$|ちゃん$|君$", "", key)) > 1 else "X."


def _latin(char: str) -> str:
    if kana := _KANA.fullmatch(unicodedata.name(char, "")):
        return _HEPBURN.get(kana[1], kana[1][0])
    return char.upper() if unicodedata.name(char, "").startswith("LATIN") else ""
