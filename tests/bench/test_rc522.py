import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import AirFaults
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.devices.nfc.iso14443a import HLTA, REQA, Frame
from tablekeeper.devices.nfc.rc522_chip import Rc522Chip
from tests.devices.nfc.test_iso14443a import CAPTURE
from tests.support.readers import CAPTURED_UID, spi_modules

WUPA = Frame(b"\x52", last_bits=7)


@pytest.fixture
def pad():
    pad = BenchPad(BenchClock())
    pad.place(CAPTURED_UID)
    return pad


@pytest.fixture
def chip(pad):
    chip = Rc522Chip(pad.open_registers(), pad.clock, gain_db=33)
    chip.start()
    chip.cycle_field()
    return chip


def play_capture(chip):
    frames = [REQA, *(Frame(bytes.fromhex(sent)) for sent in list(CAPTURE)[1:])]
    return {frame.data.hex(): chip.exchange(frame).data.hex() for frame in frames}


def test_the_bench_reproduces_the_real_capture(chip):
    assert play_capture(chip) == CAPTURE


def test_a_halted_tag_wakes_only_for_wupa_or_a_new_field(chip):
    play_capture(chip)
    assert chip.exchange(HLTA) is None
    assert chip.exchange(REQA) is None
    assert chip.exchange(WUPA) is not None
    assert [chip.exchange(REQA), chip.exchange(REQA)] == [None, None]
    chip.cycle_field()
    assert chip.exchange(REQA) is not None


@pytest.mark.parametrize(("origin", "position"), [("fifo byte", 5), ("cascade level", 13), ("first bit", 3)])
def test_each_reading_of_the_collision_position(pad, chip, origin, position):
    pad.lift(CAPTURED_UID)
    pad.place("01:00:00:00")
    pad.place("01:10:00:00")
    pad.chip.coll_pos_origin = origin
    chip.cycle_field()
    chip.exchange(REQA)
    assert chip.exchange(Frame(b"\x93\x32\x01\x00", last_bits=2, rx_align=2)).collision_at == position


@pytest.mark.parametrize("height", [2, 3])
def test_a_pile_falls_silent_from_a_given_height(height):
    pad = BenchPad(BenchClock(), air=AirFaults(silent_from_pile=height))
    reader = pad.open_reader()
    counts = [pad.place(uid) and len(reader.poll().uids) for uid in roll_of_uids(height)]
    assert counts == [*range(1, height), 0]


def test_the_chip_does_not_work_at_the_pis_default_speed(pad):
    assert pad.chip.xfer2([0xEE, 0]) == [0, 0]
    pad.chip.max_speed_hz = 1_000_000
    assert pad.chip.xfer2([0xEE, 0]) == [0, 0x92]


def test_another_driver_shows_its_known_habits_on_the_bench(pad):
    with spi_modules(pad.chip):
        from mfrc522 import MFRC522

        package = MFRC522()
        pad.clock.sleep(0.01)
        hits = [package.MFRC522_Request(package.PICC_REQIDL)[0] == package.MI_OK for _ in range(3)]
        _, part = package.MFRC522_Anticoll()
        assert hits == [True, False, True]
        assert bytes(part).hex() == CAPTURE["9320"]
        assert package.MFRC522_SelectTag(part) == 0x04


def test_placing_and_lifting(pad):
    pad.place(CAPTURED_UID)
    assert pad.present() == (CAPTURED_UID,)
    pad.lift(CAPTURED_UID)
    pad.lift(CAPTURED_UID)
    assert pad.present() == ()
