import errno
import os
import sys
from contextlib import closing

import pytest
from gpiozero.pins.mock import MockFactory, MockPin

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import AirFaults
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.core.errors import DeviceError
from tablekeeper.devices.nfc.readers import reader_opener
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.uid import format_uid, uid_bytes
from tests.support.readers import CAPTURED_UID, Watched, spi_modules

ORIGINS = ["fifo byte", "cascade level", "first bit"]


@pytest.fixture
def pad():
    return BenchPad(BenchClock())


def open_by_name(device):
    return reader_opener(ReaderSettings(device=device), BenchClock())()


def failing_with(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def with_bit_flipped(uid, bit):
    raw = uid_bytes(uid)
    return format_uid((int.from_bytes(raw, "little") ^ 1 << bit).to_bytes(len(raw), "little"))


@pytest.mark.parametrize("collided_bit_reads", [0, 1])
@pytest.mark.parametrize("origin", ORIGINS)
@pytest.mark.parametrize("uid", ["82:AC:B9:5D", CAPTURED_UID, "04:01:02:03:04:05:06:07:08:09"])
def test_tags_that_collide_at_any_bit_are_all_read(pad, uid, origin, collided_bit_reads):
    pad.chip.coll_pos_origin = origin
    pad.chip.collided_bit_reads = collided_bit_reads
    reader = pad.open_reader()
    pad.place(uid)
    for bit in range(8 * len(uid_bytes(uid))):
        # The second pair collides too, after the first collision has left part of a byte known.
        others = {with_bit_flipped(uid, bit), with_bit_flipped(uid, bit // 2)}
        for other in others:
            pad.place(other)
        assert sorted(reader.poll().uids) == sorted([uid, *others])
        for other in others:
            pad.lift(other)


@pytest.mark.parametrize("origin", ORIGINS)
def test_a_crowd_of_mixed_tags(pad, origin):
    pad.chip.coll_pos_origin = origin
    for uid in [*roll_of_uids(5), "82:AC:B9:5D", CAPTURED_UID]:
        pad.place(uid)
    pad.place("04:A8:1D:00:00:00:01", sak=0x20)
    assert sorted(pad.open_reader().poll().uids) == sorted(pad.present())


@pytest.mark.parametrize("level", [0x00, 0xFF])
def test_a_dead_bus_is_a_prompt_wiring_error(pad, level):
    reader = pad.open_reader()
    pad.chip.faults.bus_reads = level
    for attempt in (reader.poll, pad.open_reader):
        start_s = pad.clock.now_s()
        with pytest.raises(DeviceError, match=f"reads {level:02X}. Check the wiring"):
            attempt()
        assert pad.clock.now_s() - start_s < 1


def test_a_bus_that_flips_bits_is_a_prompt_wiring_error(pad):
    watched = Watched(pad.open_reader, pad.clock).run_for(0.2)
    pad.chip.faults.byte_flip_rate = 0.05
    assert "Check the wiring" in str(watched.run_for(1).healths[-1].fix)
    with pytest.raises(DeviceError, match="garbles"):
        pad.open_reader()


@pytest.mark.parametrize("flip_rate", [0.001, 0.005, 0.02])
def test_flipped_bits_never_invent_a_card(flip_rate):
    pad = BenchPad(BenchClock(), air=AirFaults(frame_fault_rate=0.1))
    watched = Watched(pad.open_reader, pad.clock, report_resting=True).run_for(0.1)
    pad.chip.faults.byte_flip_rate = flip_rate
    uids = roll_of_uids(40)
    for index, uid in enumerate(uids):
        pad.slide(uid, duration_s=0.2, after_s=0.25 * index)
    arrived = [uid for group in watched.run_for(11).arrivals for uid in group]
    assert arrived
    assert set(arrived) <= set(uids)
    assert len(arrived) == len(set(arrived))


@pytest.mark.parametrize("fault", ["reset", "hung", "deaf"])
def test_a_reader_that_goes_deaf_is_restarted_and_says_so(pad, fault):
    watched = Watched(pad.open_reader, pad.clock).run_for(0.2)
    pad.place(CAPTURED_UID)
    watched.run_for(0.2)
    pad.chip.reset() if fault == "reset" else setattr(pad.chip.faults, fault, True)
    watched.run_for(2)
    pad.place("82:AC:B9:5D")
    assert watched.run_for(0.2).arrivals == [(CAPTURED_UID,), ("82:AC:B9:5D",)]
    assert "was restarted (restarts: 1)" in str(watched.healths[-1].detail)


@pytest.mark.parametrize("stall_s", [0.03, 0.3])
def test_deafness_on_a_slow_host_does_not_count_a_resting_tag_again(pad, stall_s):
    watched = Watched(pad.open_reader, pad.clock, report_resting=True)

    def poll_slowly():
        for _ in range(25):
            watched.watch.step()
            pad.clock.sleep(stall_s)

    pad.place(CAPTURED_UID)
    poll_slowly()
    pad.chip.faults.deaf = True
    poll_slowly()
    assert watched.arrivals == [(CAPTURED_UID,)]
    pad.lift(CAPTURED_UID)
    poll_slowly()
    pad.place(CAPTURED_UID)
    poll_slowly()
    assert watched.arrivals == [(CAPTURED_UID,)] * 2


def test_deafness_on_an_empty_pad_heals_too(pad):
    watched = Watched(pad.open_reader, pad.clock).run_for(5)
    pad.chip.faults.deaf = True
    pad.place(CAPTURED_UID)
    assert watched.run_for(1.2).arrivals == [(CAPTURED_UID,)]


def test_a_chip_that_stays_hung_is_given_up_on(pad, monkeypatch):
    reader = pad.open_reader()
    monkeypatch.setattr(pad.chip, "reset", lambda: None)
    pad.chip.faults.hung = True
    with pytest.raises(DeviceError, match="hangs"):
        reader.poll()


def test_a_slow_clone_is_used_with_a_warning(pad):
    pad.chip.version = 0xB2
    pad.chip.wake_up_s = 0.05
    pad.place(CAPTURED_UID)
    reader = pad.open_reader()
    assert "clone" in str(reader.info.warning)
    assert reader.poll().uids == (CAPTURED_UID,)


@pytest.mark.parametrize(("gain_db", "reads"), [(33, False), (48, True)])
def test_the_gain_in_the_settings_reaches_the_chip_and_survives_a_reset(gain_db, reads):
    pad = BenchPad(BenchClock(), settings=ReaderSettings(gain_db=gain_db))
    pad.place(CAPTURED_UID, strength_db=-6)
    reader = pad.open_reader()
    pad.chip.reset()
    assert reader.read_once(CAPTURED_UID) == reads


@pytest.mark.parametrize("device", ["rc522:0.1", "mfrc522:0.1"])
@pytest.mark.parametrize(("number", "fix"), [(errno.ENOENT, "raspi-config"), (errno.EACCES, "usermod")])
def test_a_port_that_cannot_be_opened_names_the_fix(pad, device, number, fix):
    pad.chip.open = failing_with(number)
    with spi_modules(pad.chip), pytest.raises(DeviceError, match=rf"/dev/spidev0\.1.*{fix}"):
        open_by_name(device)


@pytest.mark.parametrize("device", ["rc522:0.0", "mfrc522:0.0"])
def test_a_failed_transfer_is_a_device_error(pad, device):
    with spi_modules(pad.chip):
        reader = open_by_name(device)
    pad.chip.xfer2 = failing_with(errno.EIO)
    with pytest.raises(DeviceError, match="SPI transfer failed"):
        reader.poll()
    reader.close()


@pytest.mark.parametrize(("device", "fix"), [("rc522:0.0", "python3-spidev"), ("mfrc522:0.0", "Use rc522")])
def test_a_missing_module_names_the_fix(monkeypatch, device, fix):
    monkeypatch.setitem(sys.modules, "spidev", None)
    with pytest.raises(DeviceError, match=fix):
        open_by_name(device)


def test_the_package_keeps_its_reset_pin_and_leaves_other_pins_alone(pad):
    with spi_modules(pad.chip) as gpio:
        gpio.setmode(11)
        gpio.output(5, 1)
        open_by_name("mfrc522:0.0").close()
    assert gpio.outputs == {5: 1, 25: 1}


def test_a_board_that_reads_00_for_50_ms_after_a_reset_is_waited_for(pad):
    pad.chip.wake_up_s = 0.05
    pad.chip.is_silent_asleep = True
    pad.place(CAPTURED_UID)
    assert pad.open_reader().poll().uids == (CAPTURED_UID,)


@pytest.mark.parametrize(("reset_gpio", "recovers"), [(25, True), (None, False)])
def test_a_reset_pin_ends_the_deafness_that_a_soft_reset_does_not(pad, monkeypatch, reset_gpio, recovers):
    class RstPin(MockPin):
        def _change_state(self, value):
            if (changed := super()._change_state(value)) and value:
                pad.chip.pulse_rst()
            return changed

    monkeypatch.setattr(
        "tablekeeper.devices.nfc.reset_pin._pin_factory", lambda: MockFactory(pin_class=RstPin)
    )
    pad.place(CAPTURED_UID)
    settings = ReaderSettings(device="rc522:0.0", reset_gpio=reset_gpio)
    with spi_modules(pad.chip), closing(reader_opener(settings, pad.clock)()) as reader:
        assert reader.poll().uids == (CAPTURED_UID,)
        pad.chip.faults.latched = True
        assert any(reader.poll().uids for _ in range(40)) == recovers
