"""The board's side of the protocol: lines and time in, replies and frames out. No I/O."""

from tablekeeper_firmware import protocol, scene
from tablekeeper_firmware.protocol import MAX_LEDS, decode_number

_BOARD_VERBS = (protocol.BEACON, protocol.OK, protocol.NO, protocol.BAD)
_MAX_ASKED_MA = 99999


class Controller:
    def __init__(self) -> None:
        # An update is built in one while the other shows.
        self._staged = scene.Scene(MAX_LEDS)
        self._spare = scene.Scene(MAX_LEDS)
        self._forget_host()

    def _forget_host(self) -> None:
        self._linked = False
        self._silent_ms = 0
        self._last_done = ""
        self._discard_parts()
        self._start(scene.no_host())

    def _discard_parts(self) -> None:
        self._parts = 0
        self._staged.clear()

    def _start(self, shown: scene.Scene) -> None:
        self._scene = shown
        self._test: tuple[int, int] | None = None
        self._age_ms = 0

    def advance(self, elapsed_ms: int) -> None:
        self._age_ms = (self._age_ms + elapsed_ms) % scene.CYCLE_MS
        if self._test and self._age_ms >= scene.self_test_ms(self._test[0]):
            self._start(self._scene)
        if self._linked:
            self._silent_ms += elapsed_ms
            if self._silent_ms >= protocol.SILENCE_MS:
                self._forget_host()

    def animated(self) -> bool:
        return self._scene.animated or self._test is not None

    def frame(self) -> bytearray:
        shown = scene.self_test(self._test[0], self._test[1], self._age_ms) if self._test else self._scene
        return shown.frame(self._age_ms)

    def beacon(self) -> list[str]:
        return [protocol.BEACON, str(protocol.VERSION), protocol.LINKED if self._linked else protocol.WAITING]

    def answer(self, words: list[str]) -> list[str] | None:
        if words and words[0] in _BOARD_VERBS:
            return None  # A port that has just been opened echoes our own lines.
        if len(words) < 2 or len(words[1]) > 5:
            return [protocol.BAD]
        verb = words[0]
        sequence = words[1]
        if verb == protocol.HELLO:
            if words[2:] != [str(protocol.VERSION)]:
                return [protocol.NO, sequence, "version"]
            self._linked = True
            self._discard_parts()
        elif not self._linked:
            return [protocol.NO, sequence, protocol.WAITING]
        elif sequence != self._last_done:  # Otherwise our answer was lost, and this is a repeat.
            try:
                self._obey(verb, words[2:])
            except (ValueError, IndexError):
                self._discard_parts()
                return [protocol.NO, sequence, "invalid"]
        self._last_done = sequence
        self._silent_ms = 0
        return [protocol.OK, sequence]

    def _obey(self, verb: str, fields: list[str]) -> None:
        if verb == protocol.PART:
            self._stage(fields[0], fields[1:])
        elif verb == protocol.SHOW:
            self._stage(fields[0], fields[3:])
            self._commit(_strip(fields[1], fields[2]))
        elif verb == protocol.TEST:
            self._test = _strip(fields[0], fields[1])
            self._age_ms = 0
        elif verb == protocol.BYE:
            self._forget_host()
        elif verb != protocol.PING:
            raise ValueError

    def _stage(self, index: str, words: list[str]) -> None:
        if index == "0":
            self._discard_parts()
        elif index != str(self._parts):
            raise ValueError
        for word in words:
            self._staged.add(protocol.decode_run(word))
        self._parts += 1

    def _commit(self, strip: tuple[int, int]) -> None:
        self._staged.finish(*strip)
        self._start(self._staged)
        self._staged, self._spare = self._spare, self._staged
        self._discard_parts()


def _strip(led_count: str, limit_ma: str) -> tuple[int, int]:
    return decode_number(led_count, 1, MAX_LEDS), decode_number(limit_ma, 0, _MAX_ASKED_MA)
