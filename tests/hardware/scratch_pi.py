"""A Pi's file tree in a scratch folder, with stand-ins for every command that would change a system.

PATH holds only those and a few plain tools, so the script cannot reach the real apt-get or systemctl.
"""

import shutil
import subprocess

from tests.support.programs import ROOT

TOOLS = (
    "cat cp cut dirname env find grep head install ln mkdir mv od printf rm sed sha256sum sort touch tr xargs"
)
# Each logs its call first, and fails if the file state/fail holds a part of that line.
STAND_INS = {
    "id": """case "$*" in
        -u) cat "$STATE/uid" ;; "-u root") echo 0 ;; "-u owner" | "-u club") echo 1000 ;;
        "-nG "*) xargs printf '%s ' <"$STATE/groups" ;; *) exit 1 ;; esac""",
    "dpkg": 'cat "$STATE/architecture"',
    "dpkg-query": 'grep -qxF -- "$4" "$STATE/packages" && printf installed',
    "apt-get": '[ "$1" != install ] || printf "%s\\n" "$@" >>"$STATE/packages"',
    "raspi-config": """case $2 in
        get_spi) cat "$STATE/spi" ;; do_spi) echo "$3" >"$STATE/spi" ;;
        get_wifi_country) cat "$STATE/country" ;; do_wifi_country) echo "$3" >"$STATE/country" ;;
        *) exit 1 ;; esac""",
    "usermod": 'echo "$3" >>"$STATE/groups"',
    "python3": """[ "$1" != --version ] || exec cat "$STATE/python"
        rm -rf "$5"; mkdir -p "$5/bin"; cp "$STATE/venv/python" "$5/bin/" """,
    "systemctl": '[ "$1" != restart ] || mkdir -p "$TABLEKEEPER_SETUP_ROOT/var/lib/tablekeeper"',
    "runuser": 'shift 3; exec "$@"',
    "hostname": "echo games",
    **dict.fromkeys(["groupadd", "udevadm", "nmcli", "chown", "curl", "sync"], ""),
}
IN_THE_VENV = {
    "python": 'cp "$STATE/venv/tablekeeper" "$(dirname "$0")/"',
    "tablekeeper": """[ "$1" = pair ] || exit 0
        printf '%s\\n' "$@" >"$STATE/pair"
        for word; do
            [ "$before" != --wifi-password-file ] || password=$(cat "$word") || exit 2
            before=$word
        done
        echo "card $TABLEKEEPER_HOME $password" >"$word" """,
}
PREAMBLE = """#!/bin/sh
call="${0##*/} $*"
printf '%s\\n' "$call" >>"$STATE/calls"
if read -r failing <"$STATE/fail"; then case $call in *"$failing"*) exit 1 ;; esac; fi
"""
STATE = {
    "uid": "0",
    "architecture": "arm64",
    "spi": "1",
    "groups": "owner\nvideo",
    "packages": "curl",
    "python": "Python 3.11.2",
    "country": "",
}
SYSTEM_FILES = {
    "proc/device-tree/model": "Raspberry Pi 5 Model B Rev 1.0\0",
    "etc/os-release": "ID=debian\nVERSION_CODENAME=bookworm\n",
    "usr/share/zoneinfo/iso3166.tab": "DE\tGermany\nJP\tJapan\n",
    "boot/firmware/config.txt": "",
}
SOURCES = {"host/program.py": "1", "firmware/main.py": "1", "pyproject.toml": "", "constraints.txt": ""}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


class ScratchPi:
    def __init__(self, folder):
        self.root = folder / "root"
        self.state = folder / "state"
        self.bin = folder / "bin"
        self.checkout = folder / "my checkout"
        for name, text in SYSTEM_FILES.items():
            write(self.root / name, text)
        for name, text in STATE.items():
            self.set(name, text)
        self.fail_at(None)
        self._make_commands()
        self._make_checkout()

    def _make_commands(self):
        for place, commands in ((self.bin, STAND_INS), (self.state / "venv", IN_THE_VENV)):
            for name, body in commands.items():
                write(place / name, f"{PREAMBLE}{body}\n")
                (place / name).chmod(0o755)
        for tool in TOOLS.split():
            (self.bin / tool).symlink_to(shutil.which(tool))

    def _make_checkout(self):
        for name, text in SOURCES.items():
            write(self.checkout / name, text)
        for name in ("hardware/pi", "hardware/udev", "scripts"):
            shutil.copytree(ROOT / name, self.checkout / name)

    def set(self, name, text):
        write(self.state / name, f"{text}\n")

    def fail_at(self, call):
        write(self.state / "fail", f"{call}\n" if call else "")

    def setup(self, *options, sudo_user="owner"):
        write(self.state / "calls", "")
        environment = {"PATH": self.bin, "STATE": self.state, "TABLEKEEPER_SETUP_ROOT": self.root}
        return subprocess.run(
            [self.checkout / "scripts/setup-pi", *options],
            env={**environment, "SUDO_USER": sudo_user},
            capture_output=True,
            encoding="utf-8",
            stdin=subprocess.DEVNULL,
            timeout=60,
        )

    def calls(self, start=""):
        return [line for line in self.lines("calls") if line.startswith(start)]

    def lines(self, name):
        return (self.state / name).read_text(encoding="utf-8").splitlines()

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def files(self):
        return {
            str(path.relative_to(self.root)): (path.read_bytes(), path.stat().st_mode)
            for path in self.root.rglob("*")
            if path.is_file()
        }
