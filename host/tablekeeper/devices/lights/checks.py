"""How the lights are doing, for the page and for `doctor`."""

import contextlib

from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.lights.connection import Timing, find_board
from tablekeeper.devices.lights.ports import LinkError, ListPorts, candidates
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.serial_ports import system_ports

DEVICE = "lights"
# These waits add up to under three seconds, so that the doctor need not give up on a silent board.
_QUICK = Timing(listen_s=1.2, give_up_s=1.0)


def check_lights(settings: LightSettings, ports: ListPorts = system_ports) -> Health:
    """Finds the board and shakes hands with it, whether or not the lights are enabled."""
    try:
        with contextlib.closing(find_board(candidates(settings.port, ports), _QUICK)) as connection:
            connection.greet()
            connection.say_goodbye()
    except LinkError as error:
        return failed(error)
    return connected(connection.name)


def connected(port: str, simulated: bool = False) -> Health:
    if simulated:
        return Health(DEVICE, True, Text("The simulated LED board answers."), simulated=True)
    return Health(DEVICE, True, Text("The LED board answers at {port}.", port=port))


def failed(error: LinkError, simulated: bool = False) -> Health:
    return Health(DEVICE, False, error.cause, error.fix, simulated)
