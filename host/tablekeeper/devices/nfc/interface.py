"""What every reader offers, whatever its chip."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from tablekeeper.core.errors import DeviceError, DeviceFault
from tablekeeper.core.words import Text

# ISO 14443-3 gives a tag 5 ms to forget its state without a field, and 5 ms to wake in one.
FIELD_OFF_S = 0.005
FIELD_ON_S = 0.005


class ReaderError(DeviceFault):
    """The reader cannot be used."""


def no_gain() -> DeviceError:
    return DeviceError(Text("This reader has no gain to set. Use an RC522 for this."))


class ByteLink(Protocol):
    """Carries a driver's bytes. `write` and `read` raise ReaderError once the reader is lost."""

    def write(self, message: bytes) -> None: ...

    def read(self, timeout_ms: int) -> bytes | None:
        """None if nothing came in time."""

    def close(self) -> None: ...


class ResettableLink(ByteLink, Protocol):
    def reset(self) -> None: ...


@dataclass(frozen=True)
class Inventory:
    """The tags of one poll. `unclear` means that something else answered, and could not be read.
    `may_be_deaf` marks silence for which the driver has yet to rule out its own chip."""

    uids: tuple[str, ...] = ()
    unclear: bool = False
    may_be_deaf: bool = False


@dataclass(frozen=True)
class ReaderInfo:
    name: str
    model: str
    simulated: bool = False
    warning: Text | None = None
    most_tags_at_once: int | None = None


class Reader(Protocol):
    """Any method but `close` raises DeviceError if the reader is lost. One thread uses it at a time."""

    @property
    def info(self) -> ReaderInfo: ...

    @property
    def restarts(self) -> int:
        """How often the driver has found its chip reset or deaf, and started it again."""

    @property
    def gain_db(self) -> int | None:
        """None where the gain cannot be set."""

    def set_gain(self, gain_db: int) -> None: ...

    def poll(self) -> Inventory:
        """Every tag on the pad, resting ones too."""

    def read_once(self, uid: str) -> bool:
        """One try at one tag, with no retry to hide a weak one."""

    def tag_version(self, uid: str) -> bytes | None:
        """The tag's answer to GET_VERSION, if it gives one."""

    def count_bus_errors(self, total_bytes: int) -> int | None:
        """Sends bytes to the chip and back, and counts the wrong ones. None where that cannot be done."""

    def close(self) -> None: ...


@runtime_checkable
class PushingReader(Reader, Protocol):
    """A reader that watches its own pad. `ReaderWatch` waits for it, and never polls it."""

    def wait_for_arrival(self, timeout_s: float) -> tuple[str, ...]:
        """The tags that came at once, or none in time. Never one that lay there when it was opened."""
