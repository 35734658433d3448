"""Any contactless PC/SC reader. It finds a tag by itself, one at a time, and is asked for the UID."""

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.driver import ReaderDriver
from tablekeeper.devices.nfc.interface import Inventory, Reader, ReaderInfo, ResettableLink, no_gain
from tablekeeper.devices.nfc.pcsc_link import PcscLink, is_contactless, list_readers
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.uid import format_uid, is_whole_uid

_GET_UID = bytes.fromhex("ffca000000")
_DONE = b"\x90\x00"
_REST_S = 0.03


class PcscReader:
    gain_db = None
    restarts = 0

    def __init__(self, link: ResettableLink, clock: Clock, name: str, simulated: bool = False) -> None:
        self._link = link
        self._clock = clock
        model = (link.read(0) or b"").decode(errors="replace")
        self.info = ReaderInfo(name, model, simulated, most_tags_at_once=1)

    def set_gain(self, gain_db: int) -> None:
        raise no_gain()

    def poll(self) -> Inventory:
        self._clock.sleep(_REST_S)
        return self._ask_for_uid()

    def read_once(self, uid: str) -> bool:
        # The reader would otherwise answer from memory.
        self._link.reset()
        if uid in self._ask_for_uid().uids:
            return True
        # A miss takes no time, and the reader needs some to find the tag again.
        self._clock.sleep(_REST_S)
        return False

    def tag_version(self, uid: str) -> None:
        """Each maker has its own way to send a tag a command."""

    def count_bus_errors(self, total_bytes: int) -> None:
        """USB checks and resends its own packets, out of our sight."""

    def close(self) -> None:
        self._link.close()

    def _ask_for_uid(self) -> Inventory:
        self._link.write(_GET_UID)
        answer = self._link.read(0)
        if answer is None:
            return Inventory()
        # A travel card's FeliCa number has eight bytes, and is no UID.
        if answer.endswith(_DONE) and is_whole_uid(uid := answer.removesuffix(_DONE)):
            return Inventory((format_uid(uid),))
        return Inventory(unclear=True)


class PcscDriver(ReaderDriver[ResettableLink]):
    """Its port is the reader's name, or a part of it. With none, it is the first contactless reader."""

    name = "pcsc"
    spelling = "pcsc"
    bus = "pcsc"
    title = Text("PC/SC reader (PaSoRi, ACR122U, ACR1252U)")

    def parse(self, port: str) -> str | None:
        return port.strip() if port.isprintable() else None

    def connect(self, port: str, settings: ReaderSettings) -> ResettableLink:
        return PcscLink(port)

    def start(
        self, link: ResettableLink, name: str, settings: ReaderSettings, clock: Clock, simulated: bool
    ) -> Reader:
        return PcscReader(link, clock, name, simulated)

    def discover(self) -> list[str]:
        """A lone reader goes unnamed, since the number in its name can change with a replug."""
        try:
            names = [name for name in list_readers() if is_contactless(name)]
        except DeviceError:
            names = []
        return names if len(names) > 1 else [""]
