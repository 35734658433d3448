"""What differs on Windows, each with a stand-in for the difference."""

import asyncio
import locale
import mimetypes
import os
from pathlib import Path

import ifaddr
import pytest

from tablekeeper.app.addresses import lan_url
from tablekeeper.cli.console import terminal_translator
from tablekeeper.core import files
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.devices.nfc.checks import check_usb
from tablekeeper.web.server import Server
from tests.support.readers import use_usb_backend
from tests.support.server import application, wait_until


def test_watching_a_game_needs_no_pseudo_terminal(monkeypatch):
    monkeypatch.delattr(os, "openpty")
    with application() as app:
        form = {"game": "xactika", "players": ["Aki", "Ben", "Cho"], "mode": "watch"}
        assert app.client.post("/page/start", json=form).status_code == 200
        app.client.post("/page/virtual/play", json={"pause_s": 0})
        wait_until(lambda: app.result("1")["seq"] >= 3)
        for plugged_in in (True, False, True):
            app.rig.plug("lights", plugged_in)
            wait_until(lambda wanted=plugged_in: app.loop.snapshot.has_working("lights") == wanted)


def test_scripts_and_styles_keep_their_types_whatever_the_registry_says():
    for ending in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", ending)
    with application() as app:
        served = [app.client.get(f"/static/{name}") for name in ("live.js", "base.css", "icon.svg")]
    types = [answer.headers["content-type"].partition(";")[0] for answer in served]
    assert types == ["text/javascript", "text/css", "image/svg+xml"]


@pytest.fixture
def open_files_stay(monkeypatch):
    """Nothing that this process has open can be renamed, replaced or removed."""
    monkeypatch.setattr(files, "_MOVES_OPEN_FILES", False)

    def refusing(method):
        def unless_open(*paths, **options):
            opened = {os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()}
            if opened & set(map(str, paths)):
                raise PermissionError(13, "Sharing violation")
            return method(*paths, **options)

        return unless_open

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))


@pytest.mark.usefixtures("open_files_stay")
def test_a_draft_is_closed_before_it_takes_its_place(tmp_path):
    path = tmp_path / "club.zip"
    files.write_atomically(path, b"old")
    with files.drafted(path, private=True) as draft:
        draft.file.write(b"new")
        draft.keep_as = tmp_path / "club.zip.bak"
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        "club.zip": b"new",
        "club.zip.bak": b"old",
    }


@pytest.mark.usefixtures("open_files_stay")
def test_a_write_waits_a_moment_for_a_reader_and_then_loses_nothing(tmp_path, monkeypatch):
    path = tmp_path / "settings.toml"
    path.write_bytes(b"old")
    with path.open() as reader:
        monkeypatch.setattr(files.time, "sleep", lambda _: None)
        with pytest.raises(TablekeeperError, match="Sharing violation"):
            files.write_atomically(path, b"new")
        assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
        monkeypatch.setattr(files.time, "sleep", lambda _: reader.close())
        files.write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


@pytest.mark.usefixtures("open_files_stay")
def test_only_an_abandoned_draft_is_swept(tmp_path):
    abandoned, just_closed = (tmp_path / f"{files.DRAFT_PREFIX}{digit * 12}" for digit in "01")
    for draft in (abandoned, just_closed):
        draft.write_bytes(b"half")
    os.utime(abandoned, (0, 0))
    files.write_atomically(tmp_path / "file", b"whole")
    assert (abandoned.exists(), just_closed.exists()) == (False, True)


def test_the_phones_get_the_wi_fis_address_and_not_a_virtual_machines(monkeypatch):
    described = {
        "172.28.0.1": "Hyper-V Virtual Ethernet Adapter",
        "192.168.56.1": "VirtualBox Host-Only Ethernet Adapter",
        "10.8.0.2": "TAP-Windows Adapter V9",
        "192.168.8.23": "Intel(R) Wi-Fi 6 AX201 160MHz",
    }
    adapters = [
        ifaddr.Adapter("{846EE342-7039-11DE-9D20-806E6F6E6963}", words, [ifaddr.IP(address, 24, words)])
        for address, words in described.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert lan_url(8000) == "http://192.168.8.23:8000"


@pytest.mark.parametrize(
    ("system", "language"), [("Japanese_Japan.932", "ja"), ("German_Germany.1252", "en")]
)
def test_the_terminal_speaks_the_systems_language(monkeypatch, system, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(locale, "setlocale", lambda category: system)
    assert terminal_translator().language == language


@pytest.mark.parametrize(("platform", "advice"), [("win32", "pcsc"), ("darwin", "pcsc"), ("linux", "apt")])
def test_without_libusb_the_advice_fits_the_system(monkeypatch, platform, advice):
    use_usb_backend(monkeypatch, None)
    monkeypatch.setattr("sys.platform", platform)
    assert advice in str(check_usb().fix)


def test_the_limits_on_connections_do_not_depend_on_the_systems_usual_loop(monkeypatch):
    with application() as app:
        config = Server(app.app).config
    monkeypatch.setattr("sys.platform", "win32")
    assert config.get_loop_factory() is asyncio.SelectorEventLoop
