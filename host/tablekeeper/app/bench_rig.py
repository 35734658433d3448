"""The simulated devices of the virtual table, beneath the real drivers."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle

from tablekeeper.app.devices import Hardware
from tablekeeper.app.settings import Settings
from tablekeeper.bench.hand import BenchHand
from tablekeeper.bench.led_board import BenchLedBoard
from tablekeeper.bench.led_cables import DirectCable
from tablekeeper.bench.mat import BenchMat
from tablekeeper.bench.pad import BenchPad
from tablekeeper.bench.panel import BenchPanel
from tablekeeper.bench.room import BenchRoom
from tablekeeper.bench.room_camera import BenchCamera, BenchProfiles
from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_station import CameraRig
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.uid import format_uid
from tablekeeper.devices.panel.panel import Panel
from tablekeeper.devices.panel.settings import PanelSettings
from tablekeeper.records.connections import IN_MEMORY
from tablekeeper.records.database import Database
from tablekeeper.records.tag_book import Tag, TagBook
from tablekeeper.table.device_ids import CAMERA, PAD, seat_of, seat_reader

LONGEST_TOUCH_S = 2.0
_COPIES_OF_A_CARD = 16
_MOST_SEATS = 10


class VirtualTags(TagBook):
    """Kept in memory, so that the owner's own tags are never mixed with them."""

    def __init__(self) -> None:
        super().__init__(Database(IN_MEMORY))
        self._cards: dict[str, Tag] = {}
        # Two cards of one kind in a row must not look like one tag that flickers.
        self._copies = cycle(range(_COPIES_OF_A_CARD))

    def find(self, uid: str) -> Tag | None:
        return self._cards.get(uid) or super().find(uid)

    def pick_up(self, game: str, card: str) -> str:
        digest = hashlib.sha256(f"{game}/{card}/{next(self._copies)}".encode()).digest()
        # A UID's second part may not begin with 88, the cascade mark.
        uid = format_uid(b"\x04" + digest[:2] + b"\x12" + digest[2:5])
        self._cards[uid] = Tag(uid, game, card)
        return uid


class BenchRig:
    """`board` and `buttons` are there once the hardware has been started."""

    def __init__(self, clock: Clock, reader: ReaderSettings) -> None:
        self.pad = BenchPad(clock, settings=reader)
        self.hand = BenchHand(self.pad)
        self.mats = [BenchMat(clock, seat) for seat in range(_MOST_SEATS)]
        self.tags = VirtualTags()
        self.room = BenchRoom()
        self._profiles = BenchProfiles(self.room)
        self.board: BenchLedBoard | None = None
        self.buttons: BenchPanel | None = None
        self._in_hand: set[str] = set()

    def hardware(self, settings: Settings, seats_with_mats: int = 0) -> Hardware:
        """Starts nothing."""
        mats = {seat_reader(seat): self.mats[seat].chip.open_reader for seat in range(seats_with_mats)}
        camera = CameraRig(
            lambda: BenchCamera(self.room, self.pad.clock),
            Health(CAMERA, True, Text("The simulated camera gives pictures."), simulated=True),
            self._profiles,
            settings.camera,
            only_for_deliveries=True,
        )
        return Hardware(
            self.tags,
            readers={PAD: self.pad.open_reader, **mats},
            open_lights=partial(self._open_lights, settings.lights),
            open_panel=partial(self._open_panel, settings.panel),
            camera=camera,
            simulated=True,
            on_read=self.lift_at_the_beep,
        )

    def touch(self, game: str, cards: Sequence[str], uids: Sequence[str] = ()) -> None:
        """Holds these cards, and any bare tags, to the pad all at once."""
        touching = [*(self.tags.pick_up(game, card) for card in cards), *uids]
        self._in_hand.update(touching)
        for uid in touching:
            self.pad.slide(uid, LONGEST_TOUCH_S)

    def lay(self, game: str, card: str, seat: int) -> None:
        """On that seat's mat, in place of what lay there."""
        mat = self.mats[seat]
        mat.clear()
        mat.lay(self.tags.pick_up(game, card), mat.clock.now_s(), mat.clock.now_s() + LONGEST_TOUCH_S)

    def lift_at_the_beep(self, uids: tuple[str, ...]) -> None:
        """As a person would, however slow the machine."""
        for uid in self._in_hand.intersection(uids):
            self._in_hand.remove(uid)
            self.pad.lift(uid)

    def press(self, button: str) -> None:
        if self.buttons:
            self.buttons.press(button)

    def plug(self, device: str, plugged_in: bool) -> None:
        """Pulls a device's plug, or puts it back."""
        if device == PAD:
            self.pad.chip.faults.bus_reads = None if plugged_in else 0xFF
        elif (seat := seat_of(device)) is not None:
            self.mats[seat].chip.plug(plugged_in)
        elif device == CAMERA:
            self.room.fault = "none" if plugged_in else "unplugged"
        elif self.board:
            (self.board.replug if plugged_in else self.board.unplug)()

    def _open_lights(
        self, settings: LightSettings, on_health: Callable[[Health], None], stack: ExitStack
    ) -> LedLink:
        self.board = stack.enter_context(closing(BenchLedBoard(settings, DirectCable)))
        return self.board.link(on_health)

    def _open_panel(self, settings: PanelSettings, on_press: Callable[[str], None], _: ExitStack) -> Panel:
        self.buttons = BenchPanel(settings, on_press)
        return self.buttons.panel
