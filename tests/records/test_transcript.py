import json
from pathlib import Path

import pytest

from tests.support.xactika import START, header, honest_match

EXAMPLES = sorted((Path(__file__).parents[1] / "data" / "matches").glob("xactika-*.jsonl"))
HEADER = json.dumps(header())


def lines_of(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def test_the_examples_are_there():
    assert len(EXAMPLES) == 4


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_gives_its_expected_result(tablekeeper, path):
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    done = tablekeeper("replay", path, "--json")
    result = json.loads(done.out)
    assert all(refusal["code"] and refusal["message"] for refusal in result["refused"])
    assert {**result, "refused": [refusal["line"] for refusal in result["refused"]]} == expected
    assert done.code == (1 if expected["refused"] else 0)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *[
            ("千夏", encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932")
        ],
        ("Aさん", "cp932"),
        ("Renée", "cp1252"),
        ("Björn Émile", "cp1252"),
        ("line\u2028break", "utf-8"),
        ("[bold]x[/oops]", "utf-8"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tablekeeper, tmp_path, name, encoding, line_end):
    events = [START, {"do": "round_tricks", "tricks": [5, 3]}, START]
    text = "\n  \n" + lines_of({**header(rounds=1), "players": [name, "Ben"]}, *events)
    path = tmp_path / "対戦 1.jsonl"
    path.write_bytes(text.rstrip("\n").replace("\n", line_end).encode(encoding))
    done = tablekeeper("replay", path)
    shown = name.replace("\u2028", "\\u2028")
    assert f"Winner: {shown}\nLine 6 was refused: The match is over." in done.out


def test_the_score_sheet_has_a_row_a_round_and_the_totals(tablekeeper, tmp_path):
    events, scores = honest_match(1, seats=10, rounds=2)
    (tmp_path / "m").write_text(lines_of(header(10, rounds=2), *events))
    rows = [line.split() for line in tablekeeper("replay", tmp_path / "m").out.splitlines()]
    assert rows[0] == ["Xactika", *header(10)["players"]]
    assert [row[:2] for row in rows[2:4]] == [["Round", "1"], ["Round", "2"]]
    assert ["Total", *map(str, scores)] in rows


def test_a_name_cannot_drive_the_terminal(tablekeeper, tmp_path):
    (tmp_path / "m").write_text(
        lines_of({**header(), "players": ["\x1b[2J", "Ben"]}, START, {"do": "call", "shape": ""})
    )
    printed = tablekeeper("replay", tmp_path / "m").out
    assert "\x1b" not in printed
    assert printed.count("\\x1b[2J") == 2


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "header is missing"),
        ('{"do": "start_round"}', 1, "header is missing"),
        (json.dumps({**header(), "format": 2}), 1, "Upgrade"),
        (json.dumps({**header(), "format": "1"}), 1, "whole number"),
        (json.dumps({**header(), "game": "chess"}), 1, "The games are xactika"),
        (json.dumps(header(1)), 1, "2 to 10 players"),
        (json.dumps({**header(), "players": ["Aki", " "]}), 1, "Give each a name"),
        (json.dumps({**header(), "players": ["Aki", 7]}), 1, '"players #2" cannot be 7'),
        (json.dumps({**header(), "players": ["Aki", "\ud800"]}), 1, "character"),
        (json.dumps(header(rounds=21)), 1, '"options.rounds" cannot be 21: give 20 or less'),
        (json.dumps(header(variant="middle")), 1, "give one of 'high', 'low' or 'bid'"),
        (json.dumps(header(colour="red")), 1, '"options.colour" is not a known name'),
        (HEADER + "\n\n{do: play}", 3, "not JSON"),
        (HEADER + "\n[]", 2, "not a JSON object"),
        pytest.param(HEADER + "\n" + "[" * 100_000, 2, "not JSON", id="deeply nested"),
        (HEADER + '\n{"do": "dance"}', 2, "The events are start_round, deal"),
        (HEADER + '\n{"do": ["play"]}', 2, "must name an event"),
        (HEADER + '\n{"do": "play"}', 2, '"card" is missing'),
        (HEADER + '\n{"do": "play", "card": 3121}', 2, "give text, in quotes"),
        (HEADER + '\n{"do": "play", "card": "3121", "card": "1111"}', 2, "given twice"),
        (HEADER + '\n{"do": "bid", "tricks": true}', 2, "whole number"),
        (HEADER + '\n{"do": "bid", "tricks": "3"}', 2, "whole number"),
        (HEADER + '\n{"do": "bid", "tricks": NaN}', 2, "whole number"),
    ],
)
def test_a_malformed_line_is_named_with_its_cause(tablekeeper, tmp_path, text, line, words):
    path = tmp_path / "m.jsonl"
    path.write_text(text)
    done = tablekeeper("replay", path, "--json")
    assert (done.code, done.out) == (2, "")
    assert done.err.startswith(f"{path}, line {line}: ")
    assert words in done.err


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "Cannot read"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\0\0", "not a text file"),
        (5_000_001, "limit of 5 MB"),
    ],
)
def test_a_file_that_is_no_transcript_is_refused(tablekeeper, tmp_path, content, words):
    if content:
        (tmp_path / "m").write_bytes(bytes(content))
    done = tablekeeper("replay", tmp_path / "m")
    assert done.code == 2
    assert words in done.err


def test_messages_follow_the_terminal_language(tablekeeper, tmp_path, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ja_JP.UTF-8")
    (tmp_path / "m").write_text(HEADER + '\n{"do": "play"}')
    assert "2 行目: 「card」がありません" in tablekeeper("replay", tmp_path / "m").err
