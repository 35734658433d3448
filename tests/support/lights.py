"""Shared by the tests of the lights."""

import contextlib
import os
import tty

from tablekeeper.devices.lights.connection import Timing
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.devices.lights.settings import LightSettings

DARK = (0, 0, 0)
RED = (200, 0, 0)
GREEN = (0, 200, 0)
BLUE = (0, 0, 200)
# So that a marker's colour is the LED's colour.
UNDIMMED = LightSettings(brightness=1, current_limit_ma=1500)
PATIENCE_S = 20
QUICK = Timing(retry_s=0.02, give_up_s=1.0, restart_s=1.0, ping_s=0.2, rescan_s=0.01, leave_alone_s=0.1)


def lit(colours):
    return {led: colour for led, colour in enumerate(colours) if colour != DARK}


def shows_no_host(colours):
    red, green, blue = colours[0]
    return list(lit(colours)) == [0] and red in range(3 * green, 3 * green + 3) and green <= 16 and blue == 0


@contextlib.contextmanager
def linked(board, settings=UNDIMMED, reports=None, timing=QUICK):
    """The real link, once it has found the board."""
    link = LedLink(settings, ([] if reports is None else reports).append, ports=board.ports, timing=timing)
    with contextlib.closing(link):
        assert link.wait_until_shown(PATIENCE_S)
        yield link


def show(link, *markers):
    link.show(markers)
    assert link.wait_until_shown(PATIENCE_S)


class OtherDevice:
    """A serial device that is not ours, and remembers what was written to it."""

    def __enter__(self):
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        self.port = os.ttyname(self._theirs)
        return self

    def __exit__(self, *_):
        os.close(self._ours)
        os.close(self._theirs)

    def say(self, data):
        os.write(self._ours, data)

    def heard(self):
        try:
            return os.read(self._ours, 4096)
        except BlockingIOError:
            return b""
