import os
import subprocess
import threading
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.led_board import usb_port
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.bench.pn532 import BenchPn532, LineFaults
from tablekeeper.bench.pn532_terminal import Pn532Terminal
from tablekeeper.core.clock import SystemClock
from tablekeeper.devices import serial_ports
from tablekeeper.devices.nfc import serial_link
from tablekeeper.devices.nfc.checks import check_reader
from tablekeeper.devices.nfc.interface import ReaderError
from tablekeeper.devices.nfc.pn532 import Pn532Reader
from tablekeeper.devices.nfc.pn532_frames import ACK, FrameDecoder, Signal, encode
from tablekeeper.devices.nfc.readers import discover, parse_address, reader_opener
from tablekeeper.devices.nfc.settings import ReaderSettings
from tests.support.programs import require_program
from tests.support.readers import CAPTURED_UID, Watched

WAKE_UP = b"\x55\x55" + bytes(14)
# GetFirmwareVersion and SAMConfiguration, as every PN532 library sends them.
GET_VERSION = bytes.fromhex("0000ff02fed4022a00")
NORMAL_MODE = bytes.fromhex("0000ff03fdd414011700")
VERSION = bytes.fromhex("0000ff06fad50332010607e800")


@pytest.fixture
def pad():
    return BenchPad(BenchClock())


@pytest.fixture
def chip(pad):
    return BenchPn532(pad.field, pad.clock)


@pytest.fixture
def terminal(chip, tmp_path):
    with closing(Pn532Terminal(chip, tmp_path / "pci-0000:01:00.0-usb-0:1.2:1.0-Port0")) as terminal:
        yield terminal


def heard(chip, sent):
    return b"".join(chip.hear(sent))


def test_frames_are_the_published_ones():
    assert encode(b"\xd4\x02") == GET_VERSION
    assert FrameDecoder().feed(ACK + VERSION) == [Signal.ACK, bytes.fromhex("d50332010607")]


@given(st.binary(max_size=40).filter(lambda noise: b"\x00\xff" not in noise), st.integers(1, 20))
def test_a_frame_is_found_after_noise_however_it_is_split(noise, size):
    decoder = FrameDecoder()
    line = noise + VERSION
    frames = [frame for at in range(0, len(line), size) for frame in decoder.feed(line[at : at + size])]
    assert frames == [VERSION[5:-2]]


def test_no_flipped_bit_makes_another_frame():
    for bit in range(8, 8 * (len(VERSION) - 1)):
        flipped = (int.from_bytes(VERSION, "little") ^ 1 << bit).to_bytes(len(VERSION), "little")
        assert set(FrameDecoder().feed(flipped)) <= {Signal.DAMAGED}


def test_the_model_sleeps_until_it_is_woken_and_put_in_normal_mode(chip):
    assert heard(chip, NORMAL_MODE) == b""
    assert heard(chip, WAKE_UP + GET_VERSION) == b""
    assert heard(chip, WAKE_UP + NORMAL_MODE).startswith(ACK)
    assert heard(chip, GET_VERSION) == ACK + VERSION
    assert heard(chip, GET_VERSION[:-2] + b"\x2b\x00") == b""


def test_the_model_has_the_real_chips_traps(pad, chip):
    poll = encode(b"\xd4\x4a\x01\x00")
    heard(chip, WAKE_UP + NORMAL_MODE)
    assert heard(chip, poll) == ACK
    heard(chip, encode(b"\xd4\x32\x05\x01\x00\x01"))
    tag = pad.place(CAPTURED_UID)
    assert [tag.uid in heard(chip, poll) for _ in range(4)] == [True, False, True, False]


def test_libnfc_lists_the_models_tags_and_leaves_it_asleep_for_our_driver(pad, chip, tmp_path):
    nfc_list = require_program("nfc-list", "sudo apt install libnfc-bin")
    pad.place(CAPTURED_UID)
    pad.place("82:AC:B9:5D", sak=0x08)
    with closing(Pn532Terminal(chip, tmp_path / "tty")) as terminal:
        # With this variable, libnfc knows of no other device.
        only_ours = {"LIBNFC_DEVICE": f"pn532_uart:{terminal.port.resolve()}", "LIBNFC_AUTO_SCAN": "false"}
        listed = subprocess.run(
            [nfc_list, "-t", "1"], env=os.environ | only_ours, capture_output=True, text=True, timeout=20
        )
        assert "2 ISO14443A passive target(s) found" in listed.stdout
        assert "04  a8  1d  12  de  5f  80" in listed.stdout
        assert "82  ac  b9  5d" in listed.stdout
        assert (listed.stderr, chip.asleep) == ("", True)
        with closing(reader_opener(ReaderSettings(device=f"pn532:{terminal.port}"), pad.clock)()) as reader:
            assert len(reader.poll().uids) == 2


@pytest.mark.parametrize(
    "faults",
    [
        LineFaults(split_bytes=1),
        LineFaults(noise_bytes=30, split_bytes=7),
        LineFaults(damaged_rate=0.1),
        LineFaults(lost_rate=0.05),
    ],
    ids=["split", "noise", "checksums", "lost"],
)
def test_a_bad_line_loses_no_card_and_invents_none(pad, chip, faults):
    chip.faults = faults
    watched = Watched(chip.open_reader, pad.clock).run_for(2)
    uids = roll_of_uids(100)
    for uid in uids:
        pad.slide(uid, duration_s=0.6)
        watched.run_for(0.8)
    assert watched.arrivals == [(uid,) for uid in uids]
    assert all(health.ok for health in watched.healths)


def test_an_answer_with_a_bad_checksum_is_fetched_again_without_a_second_poll(pad, chip, monkeypatch):
    tag = pad.place(CAPTURED_UID)
    reader = chip.open_reader()
    hear = chip.hear

    def garble_the_first_uid(sent):
        for piece in hear(sent):
            if tag.uid in piece:
                monkeypatch.setattr(chip, "hear", hear)
            yield piece.replace(tag.uid, bytes(7))

    monkeypatch.setattr(chip, "hear", garble_the_first_uid)
    assert (reader.poll().uids, reader.restarts) == ((CAPTURED_UID,), 0)
    assert chip.hear == hear


def test_the_echo_test_counts_a_bad_lines_frames(chip):
    reader = chip.open_reader()
    assert reader.count_bus_errors(4096) == 0
    chip.faults.damaged_rate = 0.25
    assert 5 < reader.count_bus_errors(4096) < 30


@pytest.mark.parametrize("stays_awake", [False, True])
def test_a_power_dip_is_mended_and_told_and_the_resting_card_does_not_count_again(pad, chip, stays_awake):
    watched = Watched(chip.open_reader, pad.clock).run_for(0.5)
    pad.place(CAPTURED_UID)
    watched.run_for(0.2)
    chip.dip_power(stays_awake)
    watched.run_for(2)
    pad.lift(CAPTURED_UID)
    watched.run_for(2)
    pad.place("82:AC:B9:5D")
    assert watched.run_for(0.2).arrivals == [(CAPTURED_UID,), ("82:AC:B9:5D",)]
    assert [health.ok for health in watched.healths] == [True, True]
    assert "restarts: 1" in str(watched.healths[-1].detail)


def test_a_chip_that_falls_silent_is_named_and_taken_back(pad, chip):
    watched = Watched(chip.open_reader, pad.clock).run_for(0.5)
    chip.faults.silent = True
    assert "HSU" in str(watched.run_for(2).healths[-1].fix)
    chip.faults.silent = False
    assert watched.run_for(3).healths[-1].ok


def test_a_port_that_only_chatters_is_given_up(pad):
    class Chatter:
        closed = False

        def write(self, message):
            pass

        def read(self, timeout_ms):
            return b"$GPGGA,,,,,,0,00\r\n"

        def close(self):
            self.closed = True

    link = Chatter()
    with pytest.raises(ReaderError, match="does not answer"):
        Pn532Reader(link, pad.clock, "pn532:COM3")
    assert link.closed


def test_closing_switches_the_field_off(pad, chip):
    pad.place(CAPTURED_UID)
    with closing(chip.open_reader()) as reader:
        reader.poll()
        assert pad.field.powered_tags(38)
    assert not pad.field.powered_tags(38)


def test_a_port_has_one_owner(pad, terminal):
    open_reader = reader_opener(ReaderSettings(device=f"PN532:{terminal.port}"), pad.clock)
    with closing(open_reader()) as reader:
        assert (reader.info.name, reader.info.model) == (f"pn532:{terminal.port}", "PN532 1.6")
        assert "Another program" in str(check_reader(open_reader).detail)


def test_a_busy_port_on_windows_is_not_called_missing(pad, monkeypatch):
    def deny(*_, **__):
        raise serial_ports.serial.SerialException(
            "could not open port 'COM3': PermissionError(13, 'アクセスが拒否されました。', None, 5)"
        )

    monkeypatch.setattr(serial_ports.serial, "Serial", deny)
    health = check_reader(reader_opener(ReaderSettings(device="pn532:COM3"), pad.clock))
    assert str(health.detail) == "Another program is using COM3."


def test_adapters_are_found_by_socket_and_nothing_else_is_tried(terminal, monkeypatch):
    device = str(terminal.port.resolve())
    ports = [usb_port(device, 0x1A86, 0x7523), usb_port("COM7", 0x10C4, 0xEA60), usb_port("/dev/ttyACM0")]
    monkeypatch.setattr(serial_ports, "system_ports", lambda: ports)
    monkeypatch.setattr(serial_link, "BY_SOCKET", terminal.port.parent)

    def serial_readers(chosen=None):
        return [address.port for address in discover(chosen) if address.driver.bus == "serial"]

    assert serial_readers() == [str(terminal.port), "COM7"]
    assert serial_readers(parse_address(f"pn532:{device}")) == [device, "COM7"]


@pytest.mark.parametrize("dies", [False, True])
def test_scan_prints_the_tag_and_exits_1_if_the_chip_dies(tablekeeper, tmp_path, monkeypatch, dies):
    pad = BenchPad(SystemClock())
    pad.place(CAPTURED_UID)
    chip = BenchPn532(pad.field, pad.clock)
    monkeypatch.setattr("tablekeeper.devices.nfc.pn532_line._WAKING_LOOK_MS", 100)
    death = threading.Timer(0.4, setattr, [chip.faults, "silent", dies])
    with closing(Pn532Terminal(chip, tmp_path / "ttyUSB0")) as terminal:
        death.start()
        scan = tablekeeper("tags", "scan", "--reader", f"pn532:{terminal.port}", "--seconds", "1")
    assert (scan.code, scan.out) == (int(dies), f"{CAPTURED_UID}\n")


def test_a_card_on_top_of_a_pile_is_listed_too():
    pad = BenchPad(BenchClock())
    reader = BenchPn532(pad.field, pad.clock).open_reader()
    pile = roll_of_uids(7)
    for size, uid in enumerate(pile, 1):
        pad.place(uid)
        assert sorted(reader.poll().uids) == sorted(pile[:size])
