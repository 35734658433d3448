"""The one way to the Raspberry Pi's pins. gpiozero's default would fall back silently to another library."""

import contextlib
import importlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from gpiozero import Factory

from tablekeeper.core.errors import DeviceFault, TablekeeperError
from tablekeeper.core.words import Text

MODEL_FILE = Path("/proc/device-tree/model")
DEVICE_FOLDER = Path("/dev")


class GpioError(DeviceFault):
    """A pin cannot be had."""


def open_pin_factory() -> Factory:
    """The lgpio factory on the header's GPIO chip, for the caller to close. Raises `GpioError`."""
    if not _on_a_raspberry_pi():
        raise GpioError(
            Text("This computer is not a Raspberry Pi, so it has no GPIO pins."),
            Text("Run this on the Pi, or set enabled = false for the device in the settings."),
        )
    lgpio = _import_lgpio()
    with explaining_gpio_errors():
        chip = _header_chip(lgpio)
        factory = importlib.import_module("gpiozero.pins.lgpio").LGPIOFactory(chip=chip)
    # gpiozero 2.0.1 ignores the chip that it is given.
    if _chip_path(factory.chip).resolve() != _chip_path(chip).resolve():
        factory.close()
        raise GpioError(
            Text("This release of gpiozero opens the wrong GPIO chip."),
            Text("Run: sudo apt update && sudo apt install python3-gpiozero"),
        )
    return factory


@contextlib.contextmanager
def explaining_gpio_errors() -> Iterator[None]:
    """Wraps the claiming of pins, so that a busy or forbidden pin is a `GpioError`."""
    try:
        yield
    except TablekeeperError:
        raise
    # lgpio's error derives from Exception alone, and cannot be imported off a Pi.
    except Exception as error:
        raise GpioError(
            Text("The GPIO pins cannot be used: {reason}.", reason=str(error).strip("'")),
            Text("Stop other programs that use them, such as a running tablekeeper serve."),
        ) from error


def _on_a_raspberry_pi() -> bool:
    try:
        return b"Raspberry Pi" in MODEL_FILE.read_bytes()
    except OSError:
        return False


def _import_lgpio() -> ModuleType:
    # Importing lgpio makes a pipe in the working folder, and fails where that is read-only.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.suppress(ImportError):
        lgpio = importlib.import_module("lgpio")
        # On Python 3.13 pip installs an empty package of this name.
        if hasattr(lgpio, "gpiochip_open"):
            return lgpio
    raise GpioError(
        Text("The lgpio library is missing."),
        Text("Run sudo apt install python3-lgpio, delete the .venv folder, and start tablekeeper again."),
    )


def _header_chip(lgpio: ModuleType) -> int:
    """The chip's number differs between Pi models and kernels; its label does not."""
    numbers = sorted(int(path.name.removeprefix("gpiochip")) for path in DEVICE_FOLDER.glob("gpiochip[0-9]*"))
    for number in numbers:
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            label = lgpio.gpio_get_chip_info(handle)[-1]
            lgpio.gpiochip_close(handle)
            if label.startswith("pinctrl-"):
                return number
    raise GpioError(
        Text("This user may not open the GPIO pins."),
        Text("Run sudo usermod -aG gpio $USER, then log in again."),
    )


def _chip_path(number: int) -> Path:
    return DEVICE_FOLDER / f"gpiochip{number}"
