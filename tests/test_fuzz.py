"""On seeded mutations of sound input, each of our parsers gives a value or an `InputError`."""

import io
import json
import random
import zipfile
from contextlib import suppress

import pytest

from tablekeeper.app.doctor import report
from tablekeeper.app.settings_file import read_section
from tablekeeper.bench.clock import BenchClock
from tablekeeper.core import files
from tablekeeper.core.archives import BadArchive, open_archive
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text, Translator
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.nfc.pn532_commands import parse_targets
from tablekeeper.devices.nfc.readers import parse_address
from tablekeeper.devices.nfc.uid import parse_uid
from tablekeeper.editions import document
from tablekeeper.jig.limits import read_limits
from tablekeeper.records import transcript
from tablekeeper.tags import tag_table
from tablekeeper_firmware.protocol import LineReader, encode_line
from tests.support.programs import ROOT

MUTATIONS = 400
RECORDING = {"bus": "spi", "reader": "rc522:0.0", "traffic": [["transfer", "020f", None]]}
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\n\r\t\"'\\[]{},.:=#-e9\x80\xff"),
    *(
        word.encode()
        for word in ("null", "true", "1e999", "-1", "\\ud800", "９", "\u2028", "“", "²", "1979-05-27")
    ),
    b"9" * 5000,
    b"[" * 949 + b"]" * 949,
    b"a." * 5000,
]


def mutations(sound, seed):
    draw = random.Random(seed)
    for _ in range(MUTATIONS):
        data = bytearray(sound)
        for _ in range(draw.randint(1, 3)):
            at = draw.randrange(len(data) + 1)
            other = draw.randrange(len(sound))
            splinter = draw.choice([*SPLINTERS, b"", b"", draw.randbytes(1), sound[other : other + 20]])
            data[at : at + draw.choice([0, 1, len(splinter), 8])] = splinter
        yield bytes(data)


def sample(name, lines=None):
    return lambda: b"".join((ROOT / name).read_bytes().splitlines(keepends=True)[:lines])


def small_zip():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("one", "部屋/two"):
            archive.writestr(zipfile.ZipInfo(name), b"contents" * 5, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def read_zip(path):
    with suppress(BadArchive), open_archive(path, files.MEGABYTE) as archive:
        return [archive.read(name) for name in archive.members]
    raise InputError(Text("refused"))


def text_of(path):
    return files.read_text(path, files.MEGABYTE)


def replay(path):
    return transcript.replay(transcript.read_transcript(path))


PARSERS = {
    "xactika": (sample("tests/data/matches/xactika-bid-scanned.jsonl", 12), replay),
    "packen wirs": (sample("tests/games/packen_wirs/transcripts/packen-wirs-mistakes.jsonl", 12), replay),
    "edition": (
        lambda: document.as_toml(document.default_edition(), Translator("en")).encode(),
        document.read_edition,
    ),
    "settings": (
        sample("tests/records/formats/1/release/home/settings.toml"),
        lambda _: read_section("lights", LightSettings),
    ),
    "limits": (sample("calibration/jig-limits.toml"), read_limits),
    "tags": (sample("tests/tags/xactika.csv", 5), lambda path: tag_table.read_rows(text_of(path), path)),
    "uid": (lambda: b"0x04, 0xA8, 0x1D, 0x12", lambda path: parse_uid(text_of(path))),
    "decimal uid": (lambda: b"584190898496", lambda path: parse_uid(text_of(path))),
    "reader": (lambda: b"rc522:0.0", lambda path: parse_address(text_of(path))),
    "zip": (small_zip, read_zip),
    "report": (
        lambda: json.dumps({"format": 1, "traffic": RECORDING}).encode(),
        lambda path: report.replay(report.read_recording(path), BenchClock()),
    ),
}


@pytest.mark.parametrize("kind", PARSERS)
def test_a_file_is_read_or_refused_in_words(kind, home):
    sound, parse = PARSERS[kind]
    home.mkdir()
    path = home / "settings.toml"
    refusals = 0
    for data in mutations(sound(), kind):
        path.write_bytes(data)
        try:
            parse(path)
        except InputError as error:
            assert len(Translator("ja").say(error.text).encode()) < 2000, data
            refusals += 1
    assert refusals > MUTATIONS // 10


def test_a_readers_reply_gives_whole_uids_or_none():
    for data in mutations(bytes.fromhex("01010044000704a81d12de5f809000"), "acr122u"):
        assert all(len(uid.split(":")) in (4, 7, 10) for uid in parse_targets(data) or ())


def test_the_leds_line_protocol_invents_no_line():
    reader = LineReader()
    heard = [reader.feed(byte) for data in mutations(encode_line(["OK", "12"]), "leds") for byte in data]
    assert {tuple(words) for words in heard if words} == {("OK", "12")}
