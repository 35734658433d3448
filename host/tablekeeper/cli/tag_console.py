"""An enrolment in the terminal: prompts, typed commands, and the reader."""

from collections.abc import Callable
from contextlib import closing, suppress

from tablekeeper.cli.console import tell
from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import InputError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.readers import Reader
from tablekeeper.devices.nfc.watch import ReaderWatch
from tablekeeper.tags.enrolment import Enrolment
from tablekeeper.tags.enrolment_modes import AnyOrder, InOrder
from tablekeeper.tags.tag_table import folded

_MARKS = {"done": "✓", "noted": "·", "refused": "✕"}


class EnrolmentConsole:
    def __init__(
        self,
        enrolment: Enrolment,
        open_reader: Callable[[], Reader],
        clock: Clock,
        next_line: Callable[[], str | None],
    ) -> None:
        self._enrolment = enrolment
        self._open_reader = open_reader
        self._next_line = next_line
        self._watch = ReaderWatch(self._open, clock, self._touched, self._health_changed)
        self._stopped = False
        self._has_told_verdict = False

    def run(self) -> bool:
        """Whether the reader worked at the end. One that is lost on the way gets time to come back."""
        with closing(self._watch), suppress(KeyboardInterrupt):
            while self._watch.health is None:
                self._watch.step()
            self._stopped = not self._watch.health.ok
            while not (self._stopped or self._enrolment.finished):
                self._read_keyboard()
                self._watch.step()
        if (lot := self._enrolment.lot) and lot.verdict:
            tell(lot.verdict)
        return self._watch.health is not None and self._watch.health.ok

    def _open(self) -> Reader:
        self._reader = self._open_reader()
        return self._reader

    def _health_changed(self, health: Health) -> None:
        tell(health.text)
        if health.ok:
            tell(self._keys())
            self._prompt()

    def _touched(self, uids: tuple[str, ...]) -> None:
        before = self._enrolment.news
        self._enrolment.touch(uids, self._reader)
        if not self._enrolment.is_the_same_phone(before):
            self._report()

    def _read_keyboard(self) -> None:
        try:
            line = self._next_line()
        except EOFError:
            self._stopped = self._enrolment.unnamed is not None
            return
        if line is None:
            return
        try:
            self._obey(line)
        except InputError as error:
            tell(error.text)

    def _obey(self, line: str) -> None:
        enrolment = self._enrolment
        key = folded(line)
        if key == "q":
            self._stopped = True
        elif command := self._commands().get(key):
            command()
            self._report()
        elif key and isinstance(enrolment, AnyOrder) and enrolment.unnamed:
            enrolment.name(enrolment.deck.find_card(line.strip()))
            self._report()
        else:
            tell(self._keys())

    def _commands(self) -> dict[str, Callable[[], None]]:
        enrolment = self._enrolment
        commands = {"b": enrolment.back, "y": enrolment.accept_offer}
        if enrolment.lot:
            commands["d"] = enrolment.report_silence
        if isinstance(enrolment, InOrder):
            commands |= {"s": enrolment.skip, "": enrolment.skip}
        if isinstance(enrolment, AnyOrder):
            commands |= {"s": enrolment.skip, "i": enrolment.ignore}
        return commands

    def _keys(self) -> Text:
        keys = []
        if isinstance(self._enrolment, InOrder | AnyOrder):
            keys += [Text("b goes back"), Text("s skips")]
        if isinstance(self._enrolment, AnyOrder):
            keys.append(Text("i ignores the tag for good"))
        if self._enrolment.lot:
            keys.append(Text("d says that a sticker gives no answer"))
        keys.append(Text("q stops"))
        return Text("Type a letter and Enter: {keys}.", keys=keys)

    def _report(self) -> None:
        enrolment = self._enrolment
        if enrolment.news:
            tell(Text("{state} {remark}", state=_MARKS[enrolment.news.kind], remark=enrolment.news.text))
        if enrolment.test_result:
            tell(enrolment.test_result)
        if enrolment.offer:
            tell(Text("Or type y and Enter: {offer}", offer=enrolment.offer.label))
        if (lot := enrolment.lot) and lot.verdict and lot.has_verdict and not self._has_told_verdict:
            self._has_told_verdict = True
            tell(lot.verdict)
        self._prompt()

    def _prompt(self) -> None:
        if not self._enrolment.finished:
            done, total = self._enrolment.progress()
            tell(Text("[{done}/{total}] {prompt}", done=done, total=total, prompt=self._request()))

    def _request(self) -> Text:
        enrolment = self._enrolment
        if enrolment.unnamed:
            return Text(
                "Which card is it? Type its name, as in {example}.", example=next(iter(enrolment.deck.cards))
            )
        if enrolment.card is None:
            return Text("Touch any card to the pad.")
        facts = {"card": enrolment.card, "label": enrolment.deck.label(enrolment.card)}
        if not enrolment.several:
            return Text("Touch {card} to the pad: {label}", **facts)
        count = len(enrolment.deck.uids_of(enrolment.card))
        return Text("Touch each {card} ({label}; so far: {count}), then press Enter.", count=count, **facts)
