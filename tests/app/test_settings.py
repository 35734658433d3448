import sys

import pytest

from tablekeeper.app.settings_file import read_section, save_section
from tablekeeper.core.home import settings_path
from tablekeeper.devices.nfc.settings import ReaderSettings
from tests.support.server import application, wait_until
from tests.support.xactika import header


def write(text, encoding="utf-8"):
    settings_path().parent.mkdir(exist_ok=True)
    settings_path().write_bytes(text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_saving_a_key_keeps_the_owners_comments_and_adds_the_version(encoding):
    write('# うちのパッド\r\n[reader]\r\ndevice = "rc522:0.1"\r\n', encoding)
    save_section("reader", ReaderSettings, {"gain_db": 43})
    assert read_section("reader", ReaderSettings) == ReaderSettings(device="rc522:0.1", gain_db=43)
    assert "# うちのパッド" in settings_path().read_text()
    assert "format = 1" in settings_path().read_text()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[reader]\ndevice = rc522", "line 2: This is not TOML"),
        ("[raeder]", '"raeder" is not a section'),
        ('reader = "rc522:0.0"', "[reader]"),
        ("[reader]\ngain = 43", '"reader.gain" is not a known name'),
        ('[table]\nlanguage = "fr"', "give one of 'en' or 'ja'"),
        ("format = 2", "Upgrade"),
        ('format = "1"', "whole number"),
    ],
)
def test_a_wrong_setting_stops_the_server_with_its_cause(tablekeeper, text, words):
    write(text)
    done = tablekeeper("serve", "--port", "0")
    assert done.code == 2
    assert done.err.startswith(str(settings_path()))
    assert words in done.err


def test_a_configured_reader_that_is_missing_never_turns_into_a_simulated_one(monkeypatch):
    monkeypatch.setitem(sys.modules, "spidev", None)
    write('[reader]\ndevice = "rc522:0.0"')
    with application() as server:
        assert "Watch a game" not in server.client.get("/").text
        server.start(header())
        (health,) = wait_until(lambda: server.loop.snapshot.health)
        assert (health.ok, health.simulated) == (False, False)
        assert "spidev" in server.client.get("/").text
        virtual = {"game": "xactika", "players": [], "mode": "watch"}
        assert server.client.post("/page/start", json=virtual).json()["code"] == "no_virtual_table"
