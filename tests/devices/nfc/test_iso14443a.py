import pytest

from tablekeeper.devices.nfc.iso14443a import Reply, crc_a, take_inventory
from tests.support.readers import CAPTURED_UID

# A real tag, from the Proxmark3 project's traces/hf_14a_mfu.trace.
CAPTURE = {
    "26": "4400",
    "9320": "8804a81d39",
    "93708804a81d39bb3b": "04da17",
    "9520": "12de5f8013",
    "957012de5f80135112": "00fe51",
}


def tag_that_answers(answers):
    sent = []

    def exchange(frame):
        halted = "500057cd" in sent
        sent.append(frame.data.hex())
        return Reply(bytes.fromhex(answers[sent[-1]])) if sent[-1] in answers and not halted else None

    return exchange, sent


@pytest.mark.parametrize(("data", "crc"), [("0000", "a01e"), ("1234", "26cf"), ("5000", "57cd")])
def test_published_crcs(data, crc):
    assert crc_a(bytes.fromhex(data)).hex() == crc


def test_the_real_capture_gives_its_uid():
    exchange, sent = tag_that_answers(CAPTURE)
    assert take_inventory(exchange).uids == (CAPTURED_UID,)
    assert sent == [*CAPTURE, "500057cd", "26"]


@pytest.mark.parametrize("request_hex", list(CAPTURE)[1:])
def test_no_flipped_bit_in_an_answer_gets_through(request_hex):
    answer = CAPTURE[request_hex]
    for bit in range(4 * len(answer)):
        flipped = f"{int(answer, 16) ^ 1 << bit:0{len(answer)}x}"
        found = take_inventory(tag_that_answers(CAPTURE | {request_hex: flipped})[0])
        assert (found.uids, found.unclear) == ((), True)


def test_damage_that_fools_the_check_byte_is_caught_at_selection():
    assert take_inventory(tag_that_answers(CAPTURE | {"9520": "13de5f8012"})[0]).uids == ()


def test_endless_collisions_end():
    frames = []
    found = take_inventory(lambda frame: frames.append(frame) or Reply(b"\x01", collision_at=0))
    assert found.uids == ()
    assert len(frames) < 150
