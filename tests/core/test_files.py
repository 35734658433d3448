import pytest

from tablekeeper.core.errors import InputError
from tablekeeper.core.files import decode_text
from tests.support.server import application

HEADER = '{"format": 1, "game": "xactika", "players": ["%s", "Ben"]}\n{"do": "start_round"}\n'
JAPANESE = ["山田", "髙橋", "鈴木", "渡辺", "花子", "翔", "あき", "ケン", "Aさん", "Ken太", "リビング"]
WESTERN = ["Renée", "Björn Émile", "Müller", "José", "Zoë", "François", "Søren", "Niño", "Jürgen Groß"]


@pytest.mark.parametrize(
    ("names", "encoding", "called"), [(JAPANESE, "cp932", "Shift-JIS"), (WESTERN, "cp1252", "Windows-1252")]
)
def test_one_name_among_english_words_is_read_and_its_encoding_named(names, encoding, called):
    for name in names:
        decoded = decode_text((HEADER % name).encode(encoding), "match")
        assert decoded.text == HEADER % name and decoded.encoding == called


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_notice(encoding):
    for name in ["Aki", "Łęcka", "🎲", *JAPANESE, *WESTERN]:
        decoded = decode_text((HEADER % name).encode(encoding), "match")
        assert (decoded.text, decoded.encoding) == (HEADER % name, None)


def test_a_picture_is_not_text():
    with pytest.raises(InputError, match="not a text file"):
        decode_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "picture")


def test_a_command_names_the_encoding_that_it_took(tablekeeper, tmp_path):
    (tmp_path / "match.jsonl").write_bytes((HEADER % "山田").encode("cp932"))
    done = tablekeeper("replay", tmp_path / "match.jsonl")
    assert "山田" in done.out and done.err.count("was read as Shift-JIS") == 1


def test_the_page_after_an_upload_names_the_encoding_too():
    with application() as server:
        answer = server.client.post("/history/import", content=(HEADER % "山田").encode("cp932"))
        assert "The file was read as Shift-JIS" in server.client.get(answer.json()["go"]).text
