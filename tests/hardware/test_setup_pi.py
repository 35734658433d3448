import configparser
import os
import re
import subprocess

import pytest

from tests.hardware.scratch_pi import SYSTEM_FILES, ScratchPi, write
from tests.support.programs import ROOT, require_program

UNIT = "etc/systemd/system/tablekeeper.service"
PROFILE = "etc/NetworkManager/system-connections/tablekeeper-hotspot.nmconnection"
PASSWORD = "etc/tablekeeper/hotspot-password"
CARD = "var/lib/tablekeeper/card.pdf"
MATCHES = "var/lib/tablekeeper/matches.db"
HOTSPOT = ("--hotspot", "--country", "jp")
QUESTIONS = re.compile(r"id |dpkg|hostname|python3 --version|raspi-config nonint get_|systemctl is-active")


@pytest.fixture
def pi(tmp_path):
    return ScratchPi(tmp_path)


def succeed(pi, *options, **how):
    result = pi.setup(*options, **how)
    assert result.returncode == 0, result.stderr
    return result


def changes(pi):
    return [call for call in pi.calls() if not QUESTIONS.match(call)]


def ini(text):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text)
    return parser


def releases(pi):
    return sorted(path.name for path in (pi.root / "opt/tablekeeper").glob("release-*"))


def current(pi):
    return (pi.root / "opt/tablekeeper/current").resolve().name


def test_a_fresh_pi_gets_everything(pi):
    result = succeed(pi)
    assert {"python3-spidev", "python3-lgpio", "libusb-1.0-0", "polkitd"} <= set(pi.lines("packages"))
    assert {"pcscd", "libccid", "python3-pyscard"} <= set(pi.lines("packages"))
    assert 'subject.user === "owner"' in pi.read("etc/polkit-1/rules.d/60-tablekeeper-pcsc.rules")
    assert "\nblacklist pn533_usb" in pi.read("etc/modprobe.d/tablekeeper-nfc.conf")
    assert pi.lines("spi") == ["0"]
    assert sorted(pi.lines("groups")) == ["dialout", "gpio", "owner", "pcscd", "plugdev", "spi", "video"]
    assert "--system-site-packages" in pi.calls("python3 -m venv")[0]
    for rule in (ROOT / "hardware/udev").glob("*.rules"):
        assert pi.read(f"etc/udev/rules.d/{rule.name}") == rule.read_text()
    service = ini(pi.read(UNIT))["Service"]
    assert (service["User"], service["Restart"]) == ("owner", "always")
    assert service["ExecStart"].endswith("/tablekeeper serve --lan")
    assert pi.calls("systemctl")[-2:] == ["systemctl enable tablekeeper", "systemctl restart tablekeeper"]
    assert 'subject.user === "owner"' in pi.read("etc/polkit-1/rules.d/60-tablekeeper-poweroff.rules")
    assert os.access(pi.root / "usr/local/bin/tablekeeper", os.X_OK)
    assert not any(re.search(rb"@[A-Z]+@", text) for text, _ in pi.files().values())
    assert pi.read(CARD).split() == ["card", str(pi.root / "var/lib/tablekeeper")]
    assert "http://games.local:8000/setup" in result.stdout
    assert "sudo reboot" in result.stdout
    assert PROFILE not in pi.files()


def test_a_second_run_changes_nothing_and_needs_no_network(pi):
    succeed(pi, *HOTSPOT)
    write(pi.root / "dev/spidev0.0", "")
    before = pi.files()
    result = succeed(pi, sudo_user="club")
    assert pi.files() == before
    assert not [call for call in pi.calls() if re.search("apt-get|pip install|usermod|do_spi", call)]
    assert "reboot" not in result.stdout


def test_a_dry_run_names_the_steps_and_takes_none(pi):
    before = pi.files()
    plan = succeed(pi, "--dry-run", *HOTSPOT).stdout
    assert (pi.files(), changes(pi)) == (before, [])
    assert all(step in plan for step in ("apt-get install", "do_spi 0", "pip install", UNIT, PROFILE, "pair"))

    succeed(pi, *HOTSPOT)
    before = pi.files()
    assert "opt/tablekeeper" in succeed(pi, "--dry-run", "--uninstall").stdout
    assert (pi.files(), changes(pi)) == (before, [])


def test_an_upgrade_keeps_the_data_and_a_failed_one_keeps_the_program(pi):
    succeed(pi)
    old = current(pi)
    write(pi.root / MATCHES, "three evenings")
    write(pi.checkout / "host/program.py", "2")

    pi.fail_at("pip install")
    failed = pi.setup()
    assert (failed.returncode, current(pi), pi.calls("systemctl")) == (1, old, [])
    assert "run scripts/setup-pi again" in failed.stderr

    pi.fail_at(None)
    succeed(pi)
    assert releases(pi) == [current(pi)] != [old]
    assert pi.read(MATCHES) == "three evenings"


def test_a_new_python_gets_a_new_environment(pi):
    succeed(pi)
    old = current(pi)
    write(pi.root / "etc/os-release", "VERSION_CODENAME=trixie\n")
    pi.set("python", "Python 3.13.5")
    succeed(pi)
    assert current(pi) != old


def test_uninstalling_leaves_only_the_data(pi):
    succeed(pi, *HOTSPOT)
    write(pi.root / MATCHES, "three evenings")
    succeed(pi, "--uninstall")
    assert "systemctl disable --now tablekeeper" in pi.calls()
    assert set(pi.files()) == {*SYSTEM_FILES, MATCHES, "var/lib/tablekeeper/card.pdf"}
    succeed(pi, "--uninstall")
    assert pi.read(MATCHES) == "three evenings"


def test_the_hotspot_and_the_card_agree(pi):
    name = "卓; a&b $HOME\\"
    result = succeed(pi, f"--hotspot-name={name}", "--country", "JP")
    profile = ini(pi.read(PROFILE))
    password = pi.read(PASSWORD).strip()
    assert bytes(map(int, profile["wifi"]["ssid"].rstrip(";").split(";"))).decode() == name
    assert (profile["wifi"]["mode"], profile["ipv4"]["address1"]) == ("ap", "10.42.0.1/24")
    assert len(password) == 12
    assert password == profile["wifi-security"]["psk"] == pi.read(CARD).split()[-1]
    assert pi.lines("pair")[:4] == ["pair", "--address", "http://10.42.0.1:8000", f"--wifi={name}"]
    assert [pi.files()[secret][1] & 0o777 for secret in (PROFILE, PASSWORD)] == [0o600, 0o600]
    assert password in result.stdout
    assert password not in "".join(pi.calls())
    assert pi.lines("country") == ["JP"]

    succeed(pi, "--no-hotspot")
    assert PROFILE not in pi.files()
    assert password not in pi.read(CARD)


def test_the_real_command_takes_what_the_script_gives_it(pi, tablekeeper):
    succeed(pi, "--hotspot-name", "ゲーム会", "--country", "JP")
    (pi.root / CARD).unlink()
    assert tablekeeper(*pi.lines("pair")).code == 0
    assert (pi.root / "var/lib/tablekeeper/card.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_owners_password_is_taken_as_windows_saves_it(pi, encoding):
    (pi.root / PASSWORD).parent.mkdir()
    (pi.root / PASSWORD).write_text("my own\\pass&word\r\n", encoding=encoding)
    succeed(pi, *HOTSPOT)
    assert ini(pi.read(PROFILE))["wifi-security"]["psk"] == r"my\sown\\pass&word"
    assert pi.read(PASSWORD) == "my own\\pass&word\n"


@pytest.mark.parametrize(
    ("step", "hint"), [("curl --silent", "journalctl"), ("tablekeeper pair", "This step failed")]
)
def test_a_late_failure_leaves_no_hotspot_to_lock_the_owner_out(pi, step, hint):
    pi.fail_at(step)
    result = pi.setup(*HOTSPOT)
    assert result.returncode == 1
    assert hint in result.stderr
    assert PROFILE not in pi.files()


@pytest.mark.parametrize(
    ("options", "spoil", "hint"),
    [
        ([], lambda pi: write(pi.root / "proc/device-tree/model", "A laptop"), "scripts/run"),
        ([], lambda pi: write(pi.root / "etc/os-release", "VERSION_CODENAME=bullseye"), "Bookworm or Trixie"),
        ([], lambda pi: pi.set("architecture", "armhf"), "64-bit"),
        ([], lambda pi: pi.set("uid", "1000"), "sudo"),
        (["--user", "root"], None, "must not run as root"),
        (["--user", "nobody/here"], None, "no user"),
        (["--user", "--dry-run"], None, "needs a value"),
        (["--hotspots"], None, "no option --hotspots"),
        (["--hotspot"], None, "--country JP"),
        (["--country", "Japan"], None, "two letters"),
        (["--country", "XX"], None, "two letters"),
        (["--hotspot-name", "あ" * 11], None, "32 bytes"),
        (["--hotspot-name", "two\nlines"], None, "one line"),
        (HOTSPOT, lambda pi: write(pi.root / PASSWORD, "short\n"), "8 to 63"),
        (HOTSPOT, lambda pi: pi.fail_at("is-active"), "NetworkManager"),
    ],
)
def test_what_cannot_work_is_refused_before_any_change(pi, options, spoil, hint):
    if spoil:
        spoil(pi)
    before = pi.files()
    result = pi.setup(*options)
    assert result.returncode == 2
    assert hint in result.stderr
    assert (pi.files(), changes(pi)) == (before, [])


def test_the_command_works_as_the_services_user_on_its_data(pi):
    succeed(pi)
    command = pi.root / "usr/local/bin/tablekeeper"
    write(command, command.read_text().replace("exec /opt", f"exec {pi.root}/opt"))
    write(pi.root / "opt/tablekeeper/current/bin/tablekeeper", '#!/bin/sh\necho "$WHO $TABLEKEEPER_HOME $2"')
    write(pi.bin / "id", '#!/bin/sh\necho "$WHO"')
    write(pi.bin / "sudo", '#!/bin/sh\nexport WHO="$2"; shift 2; exec "$@"')
    (pi.bin / "sudo").chmod(0o755)
    for caller in ("owner", "root"):
        environment = {"PATH": pi.bin, "WHO": caller}
        said = subprocess.check_output([command, "replay", "my match"], env=environment, text=True)
        assert said == "owner /var/lib/tablekeeper my match\n"


def test_systemd_accepts_the_service(pi):
    analyze = require_program("systemd-analyze", "sudo apt install systemd")
    succeed(pi)
    # It checks that the program exists, so point the unit at the scratch one.
    write(pi.root / UNIT, pi.read(UNIT).replace("ExecStart=", f"ExecStart={pi.root}"))
    result = subprocess.run([analyze, "verify", pi.root / UNIT], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    # An unknown key or a bad value is only a warning.
    assert "tablekeeper.service" not in result.stderr


def test_shellcheck_accepts_the_scripts():
    shellcheck = require_program("shellcheck", "sudo apt install shellcheck")
    scripts = ["scripts/setup-pi", "hardware/pi/tablekeeper-command.sh"]
    command = [shellcheck, "--external-sources", "--check-sourced", *scripts]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_manual_names_every_option(pi):
    options = set(re.findall(r"^  (--[a-z-]+)", succeed(pi, "--help").stdout, re.MULTILINE))
    manual = (ROOT / "docs/raspberry-pi.md").read_text(encoding="utf-8")
    assert options == set(re.findall(r"^\| `(--[a-z-]+)", manual, re.MULTILINE)) != set()


def test_no_card_is_left_where_every_account_can_read_it(pi):
    (pi.root / "boot/firmware/tablekeeper-card.pdf").write_text("from the first release")
    assert pi.setup(*HOTSPOT).returncode == 0
    assert [name for name in pi.files() if name.endswith(".pdf")] == [CARD]
