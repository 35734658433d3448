from pathlib import Path

import pytest

from tablekeeper.bench.acr122u import BenchAcr122u
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.pad import BenchPad
from tablekeeper.core.errors import DeviceError
from tablekeeper.devices.nfc.checks import check_usb
from tablekeeper.devices.nfc.interface import Inventory
from tablekeeper.devices.nfc.pn532_commands import parse_targets
from tablekeeper.devices.nfc.readers import reader_opener
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.usb_link import ACR122U_ID
from tests.support.readers import CAPTURED_UID, use_usb_backend

# Real replies, from nfcpy issue 154 and libnfc issues 666, 476 and 263.
NO_TAG = bytes.fromhex("80050000000000008100d54b009000")
ONE_TAG = bytes.fromhex("800e000000000000fe00d54b01010400080482acb95d9000")
EMPTY = bytes.fromhex("8000000000000000fe00")
START_UP = [
    "800200000000000081003b00",
    "800a000000000002810041435231323255323136",
    "80020000000000028100907f",
]


@pytest.fixture
def pad():
    return BenchPad(BenchClock())


@pytest.fixture
def usb(pad, monkeypatch):
    usb = BenchAcr122u(pad.field, pad.clock)
    use_usb_backend(monkeypatch, usb)
    return usb


def open_reader(pad):
    return reader_opener(ReaderSettings(device="acr122u"), pad.clock)()


def test_it_starts_on_the_real_replies(pad, usb, monkeypatch):
    real = iter(START_UP)
    simulated = usb._reply_to
    monkeypatch.setattr(usb, "_reply_to", lambda sent: bytes.fromhex(next(real, "")) or simulated(sent))
    assert open_reader(pad).info.model == "ACR122U216"
    assert [message.hex() for message in usb.received[:3]] == [
        "62000000000000000000",
        "6f050000000000000000ff00480000",
        "6f050000000000000000ff00517f00",
    ]


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        (NO_TAG, Inventory()),
        (ONE_TAG, Inventory(("82:AC:B9:5D",))),
        (b"\x80\x0c" + ONE_TAG[2:-2], Inventory(("82:AC:B9:5D",))),
        (EMPTY, Inventory(unclear=True)),
        (ONE_TAG[:-4], Inventory(unclear=True)),
    ],
    ids=["no tag", "one tag", "no status word", "empty", "cut short"],
)
def test_polls_on_the_real_replies(pad, usb, reply, found):
    reader = open_reader(pad)
    usb.forced_replies.append(reply)
    assert reader.poll() == found


def test_a_smart_cards_extra_bytes_do_not_hide_the_next_tag():
    answer = bytes.fromhex("02 01 0004 20 04 08112233 0578807002 02 0044 00 07 04a81d12de5f80 9000")
    assert parse_targets(answer) == ("08:11:22:33", CAPTURED_UID)


def test_nothing_but_empty_replies_is_a_lost_reader(pad, usb):
    reader = open_reader(pad)
    usb.forced_replies.extend([EMPTY] * 20)
    with pytest.raises(DeviceError, match="does not answer"):
        for _ in range(20):
            reader.poll()


@pytest.mark.parametrize("left_behind", ["hung", "unread reply", "lists one tag only"])
def test_it_opens_whatever_state_it_is_in(pad, usb, left_behind):
    usb.hung = left_behind == "hung"
    usb.lists_two_tags = left_behind != "lists one tag only"
    if left_behind == "unread reply":
        usb.unread.append(ONE_TAG)
    pad.place(CAPTURED_UID)
    assert open_reader(pad).poll().uids == (CAPTURED_UID,)


def test_a_busy_reader_names_pcscd(pad, usb):
    usb.held_by_pcscd = True
    with pytest.raises(DeviceError, match=r"busy.*systemctl stop pcscd"):
        open_reader(pad)


def test_no_permission_names_the_rule_that_is_shipped(pad, usb):
    usb.permitted = False
    with pytest.raises(DeviceError, match="permission") as refused:
        open_reader(pad)
    named = next(word for word in str(refused.value).split() if word.endswith(".rules"))
    rule = (Path(__file__).parents[3] / named).read_text()
    assert 'ATTR{{idVendor}}=="{:04x}", ATTR{{idProduct}}=="{:04x}"'.format(*ACR122U_ID) in rule


def test_without_libusb(pad, monkeypatch):
    use_usb_backend(monkeypatch, None)
    with pytest.raises(DeviceError, match="apt install libusb"):
        open_reader(pad)
    assert not check_usb().ok
    assert "libusb" in str(check_usb().fix)


def test_the_usb_check_names_what_is_plugged_in(usb):
    assert str(check_usb().detail) == "USB works. Plugged in: ACR122U."
    usb.unplug()
    assert "No ACR122U" in str(check_usb().detail)
