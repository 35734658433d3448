import importlib.util
import json
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.pad import BenchPad
from tablekeeper.devices.nfc.checks import check_reader
from tablekeeper.devices.nfc.interface import Inventory, ReaderError
from tablekeeper.devices.nfc.pcsc import PcscDriver
from tablekeeper.devices.nfc.pcsc_link import choose_reader
from tablekeeper.devices.nfc.readers import parse_address, reader_opener
from tablekeeper.devices.nfc.settings import ReaderSettings
from tests.support import real_pcscd
from tests.support.pcsc import CONSTANTS, READER, SAM_SLOT, StandInScard
from tests.support.programs import ROOT, missing, require_program
from tests.support.readers import CAPTURED_UID, Watched

CONTACT_READERS = [
    "Alcor Micro AU9540 00 00",
    "Broadcom Corp Contacted SmartCard 0",
    "Microsoft UICC ISO Reader 5c3f 0",
    "Yubico YubiKey OTP+FIDO+CCID 00 00",
    "ACS ACR1252 1S CL Reader SAM 0",
    "ACS ACR1281 1S Dual Reader ICC 0",
]


@pytest.fixture
def pad():
    return BenchPad(BenchClock())


@pytest.fixture
def scard(pad, monkeypatch):
    return StandInScard(pad.field, pad.clock).install(monkeypatch)


def opener(pad, name="pcsc"):
    return reader_opener(ReaderSettings(device=name), pad.clock)


@pytest.mark.parametrize(
    "name",
    [
        READER,
        "ACS ACR122 0",
        "ACS ACR122U PICC Interface 00 00",
        "ACS ACR1252 1S CL Reader PICC 0",
        "SONY FeliCa RC-S300/P (0201504) 00 00",
        "Sony FeliCa Port/PaSoRi 3.0 0",
    ],
)
def test_the_first_contactless_reader_is_chosen(name):
    assert choose_reader("", [*CONTACT_READERS, name, "Another NFC Reader 0"]) == name


def test_a_contact_reader_is_used_only_by_name():
    with pytest.raises(ReaderError, match=r"only: Alcor.*pcsc:Alcor"):
        choose_reader("", CONTACT_READERS)
    assert choose_reader("alcor", CONTACT_READERS) == CONTACT_READERS[0]


def test_part_of_a_name_must_fit_one_reader():
    twins = ["ACS ACR122 1", "ACS ACR122 10"]
    assert choose_reader("ACR1252", [SAM_SLOT, READER, *twins]) == READER
    assert choose_reader("ACS ACR122 1", twins) == "ACS ACR122 1"
    with pytest.raises(ReaderError, match="Several"):
        choose_reader("ACR122", twins)


def test_a_name_keeps_its_capitals_and_colons():
    assert str(parse_address("PCSC:Maker: Model/P (02:01) 00 00")) == "pcsc:Maker: Model/P (02:01) 00 00"


def test_readers_are_found_by_name_only_if_there_are_several(scard):
    assert PcscDriver().discover() == [""]
    scard.readers.append("ACS ACR122 0")
    assert PcscDriver().discover() == [READER, "ACS ACR122 0"]
    assert scard.contexts == 0


def test_a_card_is_asked_for_nothing_but_its_uid(pad, scard):
    pad.place(CAPTURED_UID)
    with closing(opener(pad)()) as reader:
        assert reader.info.model == READER
        assert reader.poll().uids == (CAPTURED_UID,)
        assert reader.read_once(CAPTURED_UID)
    assert set(scard.apdus) == {bytes.fromhex("ffca000000")}
    assert scard.contexts == 0


@pytest.mark.parametrize("number", ["01:2E:4C:E1:23:45:67:89", "88:04:A8:1D"])
def test_a_travel_card_or_part_of_a_uid_is_no_tag_and_no_fault(pad, scard, number):
    pad.place(number)
    reader = opener(pad)()
    assert {reader.poll() for _ in range(100)} == {Inventory(unclear=True)}


def test_a_short_hold_by_another_program_doubles_no_card_and_a_long_one_is_named(pad, scard):
    watched = Watched(opener(pad), pad.clock).run_for(0.5)
    pad.place(CAPTURED_UID)
    watched.run_for(0.2)
    scard.failure = scard.SCARD_E_SHARING_VIOLATION
    assert watched.run_for(1).healths[-1].ok
    scard.failure = 0
    assert watched.run_for(1).arrivals == [(CAPTURED_UID,)]
    scard.failure = scard.SCARD_E_SHARING_VIOLATION
    assert any("Another program" in str(health.detail) for health in watched.run_for(3).healths)


@pytest.mark.parametrize(
    ("platform", "code", "advice"),
    [
        ("linux", "SCARD_E_NO_SERVICE", "systemctl start pcscd"),
        ("win32", "SCARD_E_NO_SERVICE", "Plug it in"),
        ("linux", "SCARD_W_SECURITY_VIOLATION", "polkit"),
        ("darwin", "SCARD_E_NOT_TRANSACTED", "80100016"),
    ],
)
def test_a_refusal_names_its_fix(pad, scard, monkeypatch, platform, code, advice):
    scard.refusal = CONSTANTS[code]
    monkeypatch.setattr(sys, "platform", platform)
    assert advice in str(check_reader(opener(pad)).text)


def test_without_pyscard_the_extra_is_named(pad, monkeypatch):
    monkeypatch.setitem(sys.modules, "smartcard", None)
    assert "pcsc extra" in str(check_reader(opener(pad)).fix)
    assert PcscDriver().discover() == [""]


@pytest.fixture
def pyscard():
    if importlib.util.find_spec("smartcard") is None:
        missing("pyscard", "scripts/test")


@pytest.fixture
def pcscd(pyscard):
    program = require_program("pcscd", "sudo apt install pcscd")
    require_program("ip", "sudo apt install iproute2")
    virtual_reader = ROOT / ".tools/vpcd/usr/lib/pcsc/drivers/serial/libifdvpcd.so"
    if not virtual_reader.exists():
        missing("vpcd", "scripts/install-test-programs")
    # A socket's path must be short.
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        real_pcscd.running_pcscd(program, virtual_reader, Path(folder)) as running,
    ):
        yield running


def start(pcscd, *arguments):
    """In a process of its own, since the client library keeps the first socket that it is told of."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-m", "tablekeeper", *arguments]
    return subprocess.Popen(command, env=pcscd.environment, text=True, **pipes)


def test_the_stand_in_has_the_real_modules_numbers(pyscard):
    from smartcard import scard

    assert {name: getattr(scard, name) & 0xFFFFFFFF for name in CONSTANTS} == CONSTANTS


def test_through_a_real_pcscd_each_tag_arrives_once_and_its_end_is_exit_1(pcscd):
    uids = [CAPTURED_UID, "82:AC:B9:5D", "04:01:02:03:04:05:06:07:08:09"]
    with start(pcscd, "tags", "scan", "--reader", "pcsc", "--seconds", "8") as scan:
        assert real_pcscd.READER in scan.stderr.readline()
        for uid in uids:
            pcscd.lay(uid)
            assert scan.stdout.readline() == f"{uid}\n"
        pcscd.stop()
        assert scan.stdout.read() == ""
        assert "smart card service is not running" in scan.stderr.read()
    assert scan.returncode == 1


def test_through_a_real_pcscd_the_jig_reads_a_tag_on_a_named_reader(pcscd, tmp_path):
    # How fast a busy machine is says nothing about the driver.
    (tmp_path / "limits.toml").write_text("read_time_ms_at_most = 2000")
    options = ["--tags", "1", "--wait-seconds", "20", "--limits", tmp_path / "limits.toml", "--json"]
    pcscd.lay(CAPTURED_UID)
    with start(pcscd, "jig", "run", "--reader", f"pcsc:{real_pcscd.READER}", *options) as jig:
        run = json.loads(jig.communicate()[0])
    [tag] = run["tags"]
    measured = {measurement["name"]: measurement["value"] for measurement in tag["measurements"]}
    assert (run["simulated"], tag["uid"], measured["read_rate"]) == (False, CAPTURED_UID, 1)
