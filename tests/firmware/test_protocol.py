import re
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper_firmware import protocol
from tablekeeper_firmware.controller import Controller

SHOW = ["SHOW", "7", "0", "84", "400", "24,1,bff0000,p0000ff"]
MANUAL = Path(__file__).parents[2] / "docs" / "firmware.md"


def lines_in(data):
    return [words for words in map(protocol.LineReader().feed, data) if words]


def test_a_line_is_ascii_with_a_crc32():
    assert protocol.encode_line(["PING", "1"]) == b"#PING 1*%08x\n" % zlib.crc32(b"PING 1")


def test_no_flipped_bit_and_no_lost_byte_gives_another_line():
    line = protocol.encode_line(SHOW)
    flipped = [
        line[:at] + bytes([line[at] ^ 1 << bit]) + line[at + 1 :]
        for at in range(len(line))
        for bit in range(8)
    ]
    shortened = [line[:at] + line[at + 1 :] for at in range(len(line))]
    assert [data for data in flipped + shortened if lines_in(data)] == []


@given(st.binary(max_size=600))
def test_a_line_is_read_whatever_came_before_it(garbage):
    assert lines_in(garbage + protocol.encode_line(SHOW))[-1] == SHOW


def test_a_terminal_may_end_the_line_its_own_way():
    assert lines_in(protocol.encode_line(SHOW).replace(b"\n", b"\r\n")) == [SHOW]


def test_the_longest_line_is_read_and_a_longer_one_is_not():
    longest = "x" * (protocol.MAX_LINE_BYTES - len(protocol.encode_line([])))
    assert lines_in(protocol.encode_line([longest])) == [[longest]]
    assert lines_in(protocol.encode_line([longest + "x"])) == []


@given(st.integers(0, 299), st.lists(st.integers(0, 3 * 2**24 - 1), min_size=1, max_size=protocol.MAX_LOOKS))
def test_runs_survive_the_wire(first, looks):
    run = (first, 1, *looks)
    assert protocol.decode_run(protocol.encode_run(run)) == run


@pytest.mark.parametrize(
    "word",
    [
        "1,1",
        "300,1,s000000",
        "-1,1,s000000",
        "1,0,s000000",
        "1,1,x000000",
        "1,1,s-00001",
        "1,1,s0x0001",
        "1,1,s00000",
        "1,1" + ",s000000" * 7,
    ],
)
def test_malformed_runs_are_refused(word):
    with pytest.raises(ValueError):
        protocol.decode_run(word)


def test_the_conversation_in_the_manual_is_what_the_firmware_says():
    conversation = re.findall(r"^(host|Pico) +(#.*)$", MANUAL.read_text(), re.MULTILINE)
    controller = Controller()
    reply = None
    for speaker, line in conversation:
        (words,) = lines_in(line.encode() + b"\n")
        if speaker == "host":
            reply = controller.answer(words)
        else:
            assert words == (reply or controller.beacon())
            reply = None
    assert len(conversation) > 4
