import re
from collections import defaultdict
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

import tablekeeper
from tablekeeper.core.words import Text, Translator, catalogue, catalogue_files
from tablekeeper.games import all_games

PACKAGE = Path(tablekeeper.__file__).parent
KEYWORDS = {"Text": (1,), "counted": (1,), "_": (1,)}
FOLDERS = sorted(path.name for path in PACKAGE.iterdir() if (path / "__init__.py").exists())


def templates_in(paths):
    methods = {".py": "python", ".html": "jinja2.ext:babel_extract"}
    return {
        message
        for path in paths
        if path.suffix in methods
        for _, message, _, _ in extract_from_file(
            methods[path.suffix], path, KEYWORDS, options={"silent": "0"}
        )
    }


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("folder", [".", *FOLDERS])
def test_every_sentence_has_its_japanese(folder):
    paths = PACKAGE.glob("*") if folder == "." else (PACKAGE / folder).rglob("*")
    assert sorted(text for text in templates_in(paths) if not all(catalogue("ja").get(text, [""]))) == []


def test_no_translation_is_left_over():
    assert sorted(set(catalogue("ja")) - templates_in(PACKAGE.rglob("*"))) == []


def test_translations_keep_their_facts():
    assert [en for en, ja in catalogue("ja").items() if placeholders(en) != placeholders(ja[0])] == []


def test_catalogues_agree_where_they_share_a_sentence():
    translations = defaultdict(set)
    for path in catalogue_files("ja"):
        with path.open("rb") as file:
            for entry in read_po(file):
                translations[entry.id].add(entry.string)
    assert {en: ja for en, ja in translations.items() if en and len(ja) > 1} == {}


def test_plain_words_change_the_sentence_and_leave_names_alone():
    plain = Translator("en", {"round": "game"})
    text = Text("{name} sits around for round {round}", name="round {x}", round=2)
    assert plain.say(text) == "round {x} sits around for game 2"


def test_a_counted_sentence_takes_each_languages_own_form():
    floors = [Text.counted("{count} floor", "{count} floors", count) for count in (0, 1, 2)]
    assert [str(text) for text in floors] == ["0 floors", "1 floor", "2 floors"]
    assert [Translator("ja").say(text) for text in floors] == ["0階建て", "1階建て", "2階建て"]


@pytest.mark.parametrize(
    ("language", "jargon"),
    [
        ("ja", "リード|フォロー|ディーラー|スート|トリック|ターンを.{0,6}取"),
        ("en", r"(take|took)s? (\w+ ){0,2}turn"),
    ],
)
def test_plain_words_leave_no_card_players_term_and_nobody_takes_turns(language, jargon):
    game = all_games()["xactika"]
    plain = Translator(language, game.plain_words[language])
    sentences = [
        plain(re.sub(r"\{.*?\}", "0", catalogue(language).get(template, (template,))[0]))
        for template in templates_in(game.folder.rglob("*"))
    ]
    assert [sentence for sentence in sentences if re.search(jargon, sentence)] == []
