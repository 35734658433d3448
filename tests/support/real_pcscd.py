"""A real pcscd with vsmartcard's virtual reader, and a tag to lay on it.

The virtual reader listens on every address, and pcscd would take any real reader. So both run in namespaces
of their own, with only loopback, no USB drivers, and a socket in the test's folder. This file is also the
program that runs in there: it plays the tag whose UID is on each line of its input.
"""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

READER = "Virtual PCD 00 00"
_PORT = 35963
# What PC/SC part 3 makes up for a tag of the Ultralight family.
_ATR = bytes.fromhex("3b8f8001804f0ca0000003060300030000000068")
_INSIDE = """
ip link set lo up && mount -t tmpfs none /run && mkdir /run/pcscd && mount --bind "$1" /run/pcscd &&
mount -t tmpfs none /usr/lib/pcsc && shift && exec "$@"
"""


class Pcscd:
    def __init__(self, process, folder):
        self._process = process
        self.environment = os.environ | {"PCSCLITE_CSOCK_NAME": str(folder / "pcscd.comm")}

    def lay(self, uid):
        """In place of the tag that lies there. An empty UID lifts it."""
        print(uid.replace(":", ""), file=self._process.stdin, flush=True)
        assert self._process.stdout.readline() == "done\n"

    def stop(self):
        self._process.stdin.close()
        self._process.wait(10)


@contextmanager
def running_pcscd(pcscd, virtual_reader, folder):
    library = folder / "libifdvpcd.so"
    library.write_bytes(virtual_reader.read_bytes())
    config = folder / "readers"
    config.write_text(f'FRIENDLYNAME "Virtual PCD"\nDEVICENAME /dev/null:{_PORT}\nLIBPATH {library}\n')
    namespaces = ["unshare", "--map-root-user", "--net", "--mount"]
    command = [*namespaces, "sh", "-c", _INSIDE, "sh", folder, sys.executable, __file__, pcscd, config]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "done\n", "pcscd did not start"
        yield Pcscd(process, folder)


def _be_a_tag(connection, uid):
    """Each message has its length first. One of a single byte is about power, or with 04 asks for the ATR."""
    with suppress(OSError), connection, connection.makefile("rb") as received:
        while message := received.read(int.from_bytes(received.read(2))):
            if message == b"\x04":
                answer = _ATR
            elif len(message) > 1:
                answer = uid + b"\x90\x00" if message == b"\xff\xca\x00\x00\x00" else b"\x6a\x81"
            else:
                continue
            connection.sendall(len(answer).to_bytes(2) + answer)
            # The virtual reader sends length and message apart, and would wait for a delayed ACK.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def _play_tags():
    connection = None
    for line in sys.stdin:
        if connection:
            connection.shutdown(socket.SHUT_RDWR)
        connection = socket.create_connection(("127.0.0.1", _PORT)) if line.strip() else None
        if connection:
            threading.Thread(target=_be_a_tag, args=(connection, bytes.fromhex(line)), daemon=True).start()
        print("done", flush=True)


def _main(pcscd, config):
    has_polkit = (
        "--disable-polkit" in subprocess.run([pcscd, "--help"], capture_output=True, text=True).stdout
    )
    options = ["--foreground", "--critical", "--config", config, *["--disable-polkit"] * has_polkit]
    with subprocess.Popen([pcscd, *options], stdin=subprocess.DEVNULL, stdout=sys.stderr) as daemon:
        try:
            while daemon.poll() is None and not Path("/run/pcscd/pcscd.comm").exists():
                time.sleep(0.02)
            if daemon.poll() is None:
                print("done", flush=True)
                _play_tags()
        finally:
            daemon.kill()


if __name__ == "__main__":
    _main(*sys.argv[1:])
