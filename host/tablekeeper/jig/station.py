"""Runs the tests on one tag after another, and decides whether a failure is the tag's or the jig's."""

import math
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.jig.feed import TagFeed
from tablekeeper.jig.full import full_test
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.measurements import declare, failed_names
from tablekeeper.jig.operator import Operator, Request
from tablekeeper.jig.pad import pad_test
from tablekeeper.jig.quick import QUICK_MEASUREMENTS, quick_test
from tablekeeper.jig.results import Run, TagResult, Test
from tablekeeper.jig.settings import JigSettings

MOST_TAGS = 1000
_ECHO_BYTES = 128


class Station:
    def __init__(
        self,
        open_reader: Callable[[], Reader],
        clock: Clock,
        operator: Operator,
        settings: JigSettings,
        patience_s: float = math.inf,
        card_names: Mapping[str, str] | None = None,
    ) -> None:
        self._open_reader = open_reader
        self._clock = clock
        self._operator = operator
        self._settings = settings
        self._card_names = card_names or {}
        self._feed = TagFeed(clock, operator, patience_s)
        self._reader: Reader | None = None

    @property
    def reader(self) -> Reader:
        """Opened again after a fault. Raises DeviceError if it stays lost."""
        self._reader = self._reader or self._open_reader()
        return self._reader

    def close(self) -> None:
        reader = self._reader
        self._reader = None
        if reader is not None:
            reader.close()

    def new_run(self, test: Test, wanted: int, limits: Limits) -> Run:
        return new_run(self.reader, test, wanted, limits)

    def resume(self, run: Run) -> Run:
        """The last card may still lie on the pad, and the reader has to prove itself anew."""
        if run.tags:
            self._feed.done_with(run.tags[-1])
        return run.model_copy(update={"reference": None})

    def test_tags(self, run: Run) -> Iterator[tuple[Run, TagResult]]:
        """Yields the run so far after each test. A deck run asks for the reference tag first, ends if that
        fails, and has a card shown again after an error."""
        is_deck = run.test == "deck"
        while not run.finished and not (is_deck and run.reader_is_weak):
            wants_reference = is_deck and self._settings.reference_uid and not run.reader_is_proven
            self._operator.ask(Request("reference") if wants_reference else Request("tag", len(run.tags) + 1))
            result = self._test_next(run)
            result = result.model_copy(update={"card": self._card_names.get(result.uid or "")})
            self._feed.done_with(result)
            if result.uid is not None and result.uid == self._settings.reference_uid and run.test != "full":
                run = run.model_copy(update={"reference": result})
            else:
                result = _with_blame_settled(result, run)
                run = run if is_deck and result.outcome == "error" else run.with_tag(result)
            self._operator.show(result.outcome)
            yield run, result

    def test_pad(self, run: Run) -> Run:
        measurements = pad_test(self.reader, self._clock, self._operator, run.limits)
        self._operator.show("fail" if failed_names(measurements) else "pass")
        return run.model_copy(update={"pad": measurements})

    def _test_next(self, run: Run) -> TagResult:
        uid = self._feed.next_uid(self.reader, try_higher_gains=run.test == "full")
        self._operator.show(None)
        try:
            result = _no_answer(run.limits) if uid is None else self._test(uid, run)
            if result.outcome == "fail" and self.reader.count_bus_errors(_ECHO_BYTES):
                return result.as_error("reader_fault")
        except DeviceError:
            self.close()
            return _unmeasured(uid, run.limits).as_error("reader_fault")
        return result

    def _test(self, uid: str, run: Run) -> TagResult:
        if run.test == "full":
            heights_mm = self._settings.heights_mm
            return full_test(self.reader, uid, self._clock, self._operator, heights_mm, run.limits)
        uses = sum(tag.uid == uid and tag.outcome != "error" for tag in run.tags)
        return quick_test(self.reader, uid, self._clock, run.limits, uses, survey_gains=True)


def new_run(reader: Reader, test: Test, wanted: int, limits: Limits) -> Run:
    info = reader.info
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    facts = {"simulated": info.simulated, "reader": info.name, "model": info.model, "started": started}
    return Run.model_validate(
        facts | {"test": test, "wanted": wanted, "limits": limits, "gain_db": reader.gain_db}
    )


def _with_blame_settled(result: TagResult, run: Run) -> TagResult:
    if result.reason in ("weak", "slow", "dead") and run.reader_is_weak:
        return result.as_error("weak_reader")
    if result.reason == "dead" and not run.reader_is_proven:
        return result.as_error("no_reference")
    return result


def _unmeasured(uid: str | None, limits: Limits) -> TagResult:
    declared = declare(limits)
    measurements = tuple(declared[name].not_measured() for name in QUICK_MEASUREMENTS)
    return TagResult(uid=uid, outcome="error", measurements=measurements)


def _no_answer(limits: Limits) -> TagResult:
    declared = declare(limits)
    measurements = tuple(
        declared[name].of(0) if name == "read_rate" else declared[name].not_measured()
        for name in QUICK_MEASUREMENTS
    )
    return TagResult(uid=None, outcome="fail", reason="dead", measurements=measurements)
