"""One suite for all readers, each opened by name through its real library, or for PC/SC its stand-in.

A phone cannot be polled, so it takes only the tests of what arrives.
"""

from contextlib import closing

import pytest

from tablekeeper.bench.acr122u import BenchAcr122u
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.bench.pn532 import BenchPn532
from tablekeeper.bench.pn532_terminal import Pn532Terminal
from tablekeeper.bench.tag import NTAG215_VERSION
from tablekeeper.core.errors import DeviceError, InputError
from tablekeeper.devices.nfc.checks import check_reader
from tablekeeper.devices.nfc.phone import PHONE
from tablekeeper.devices.nfc.readers import DRIVERS, reader_opener
from tablekeeper.devices.nfc.recording import ReplayDiverged, record_traffic, replay_reader
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.jig.quick import quick_test
from tests.support.pcsc import READER as PCSC_READER
from tests.support.pcsc import StandInScard
from tests.support.readers import CAPTURED_UID, StandInPhone, Watched, spi_modules, use_usb_backend


class Rig(BenchPad):
    """A field with each kind of chip beneath it. Only the one that `device` names is spoken to."""

    def __init__(self, device, port):
        super().__init__(BenchClock(), settings=ReaderSettings(device=device.replace("PORT", str(port))))
        self.usb = BenchAcr122u(self.field, self.clock)
        self.terminal = Pn532Terminal(BenchPn532(self.field, self.clock), port)
        self.scard = StandInScard(self.field, self.clock)
        self.phone = StandInPhone(self)
        self.open = self.phone.open if device == PHONE else reader_opener(self.settings, self.clock)

    def watched(self):
        return Watched(self.open, self.clock, before_poll=lambda _: self.phone.step()).run_for(0.4)

    def disconnect(self):
        self.phone.is_awake = False
        self.usb.unplug()
        self.terminal.unplug()
        self.scard.readers = []
        self.chip.faults.bus_reads = 0xFF

    def connect(self):
        self.phone.is_awake = True
        self.usb.plug_in()
        self.terminal.plug_in()
        self.scard.readers = [PCSC_READER]
        self.chip.faults.bus_reads = None
        self.chip.reset()


SPELLINGS = [driver.spelling for driver in DRIVERS]
phone_too = pytest.mark.parametrize("rig", SPELLINGS, indirect=True)


@pytest.fixture(params=[spelling for spelling in SPELLINGS if spelling != PHONE])
def rig(request, monkeypatch, tmp_path):
    rig = Rig(request.param, tmp_path / "ttyUSB0")
    use_usb_backend(monkeypatch, rig.usb)
    rig.scard.install(monkeypatch)
    with spi_modules(rig.chip), closing(rig.terminal):
        yield rig


def test_an_empty_pad_reads_empty(rig):
    found = rig.open().poll()
    assert (found.uids, found.unclear) == ((), False)


@pytest.mark.parametrize("uid", ["82:AC:B9:5D", CAPTURED_UID, "04:01:02:03:04:05:06:07:08:09"])
def test_a_resting_tag_is_read_whole_at_every_poll(rig, uid):
    rig.place(uid)
    reader = rig.open()
    assert [reader.poll().uids for _ in range(4)] == [(uid,)] * 4


def test_two_tags_that_differ_in_their_last_bit(rig):
    uids = {CAPTURED_UID, "04:A8:1D:12:DE:5F:00"}
    for uid in uids:
        rig.place(uid)
    reader = rig.open()
    read = set(reader.poll().uids)
    assert read < uids if rig.settings.device == "pcsc" else read == uids
    assert read
    assert all(map(reader.read_once, read))
    assert not reader.read_once("04:A8:1D:12:DE:5F:81")


@phone_too
@pytest.mark.parametrize("uid", ["82:AC:B9:5D", CAPTURED_UID, "04:01:02:03:04:05:06:07:08:09"])
def test_a_resting_tag_arrives_whole_and_once(rig, uid):
    watched = rig.watched()
    rig.place(uid)
    assert watched.run_for(1.5).arrivals == [(uid,)]


@phone_too
def test_fast_cards_arrive_once_each_and_in_order(rig):
    watched = rig.watched()
    uids = roll_of_uids(10)
    for index, uid in enumerate(uids):
        rig.slide(uid, duration_s=0.06, after_s=0.1 * index)
    assert watched.run_for(1.5).arrivals == [(uid,) for uid in uids]


@phone_too
def test_unplugging_is_no_removal_and_the_reader_comes_back(rig):
    watched = rig.watched()
    rig.place(CAPTURED_UID)
    watched.run_for(0.2)
    rig.disconnect()
    assert not watched.run_for(5).healths[-1].ok
    rig.connect()
    assert watched.run_for(3).healths[-1].ok
    rig.lift(CAPTURED_UID)
    rig.place("82:AC:B9:5D")
    assert watched.run_for(0.2).arrivals == [(CAPTURED_UID,), ("82:AC:B9:5D",)]


def test_it_opens_a_second_time(rig):
    rig.place(CAPTURED_UID)
    for _ in range(2):
        with closing(rig.open()) as reader:
            assert reader.poll().uids == (CAPTURED_UID,)


@phone_too
def test_a_missing_reader_is_an_error_with_a_fix(rig):
    assert rig.settings.device == PHONE or check_reader(rig.open).ok
    rig.disconnect()
    with pytest.raises(DeviceError):
        rig.open()
    health = check_reader(rig.open)
    assert (health.device, health.ok, health.simulated) == ("reader", False, False)
    assert health.fix


@pytest.mark.parametrize(("answer_rate", "outcome"), [(1, "pass"), (0.5, "fail")])
def test_the_quick_test_runs_on_it(rig, answer_rate, outcome):
    rig.place(CAPTURED_UID, version=NTAG215_VERSION, answer_rate=answer_rate)
    reader = rig.open()
    start_s = rig.clock.now_s()
    result = quick_test(reader, CAPTURED_UID, rig.clock, survey_gains=True)
    assert rig.clock.now_s() - start_s < 2
    assert result.outcome == outcome
    kind = None if rig.settings.device == "pcsc" else "NTAG215"
    assert result.measurement("type").value in ({kind} if answer_rate == 1 else {kind, None})


def test_recorded_traffic_replays_under_the_driver(rig):
    rig.slide(CAPTURED_UID, duration_s=0.2, answer_rate=0.7)
    recording = record_traffic(rig.settings, rig.clock, polls=40)
    reader = replay_reader(recording, BenchClock())
    assert [CAPTURED_UID] in recording["polls"]
    assert [list(reader.poll().uids) for _ in range(40)] == recording["polls"]


def test_a_recording_keeps_a_fault(rig):
    rig.disconnect()
    recording = record_traffic(rig.settings, rig.clock)
    assert recording["error"]
    with pytest.raises(DeviceError):
        replay_reader(recording, BenchClock())


def test_a_replay_notices_other_requests_and_newer_formats(rig):
    recording = record_traffic(rig.settings, rig.clock, polls=1)
    with pytest.raises(ReplayDiverged):
        replay_reader(recording | {"traffic": recording["traffic"][1:]}, BenchClock())
    with pytest.raises(InputError, match="format"):
        replay_reader(recording | {"format": 2}, BenchClock())


@pytest.mark.parametrize(
    "name", ["", "rc522:0", "rc522:a.b", "pn532", "pn532: ", "pn532:a\0", "acr122u:0.0", "phone:1", None]
)
def test_a_bad_name_is_refused_before_anything_is_opened(name):
    with pytest.raises(InputError, match=r"rc522:0\.0"):
        reader_opener(ReaderSettings(device=name), BenchClock())
