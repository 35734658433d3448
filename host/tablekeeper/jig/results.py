"""What the jig found, for one tag and for a run, and what follows from it."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, computed_field, model_validator

from tablekeeper.devices.nfc.settings import GainDb
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.measurements import Measurement, Name, Record, failed_names, wilson_interval

Outcome = Literal["pass", "fail", "error"]
TagFault = Literal["weak", "slow", "dead", "duplicate", "random_uid", "low_margin", "short_reach"]
JigFault = Literal["taken_away", "reader_fault", "too_few_reads", "no_reference", "weak_reader"]
Test = Literal["quick", "deck", "full", "pad", "seats"]
LotVerdict = Literal["too_few", "good", "weak_roll", "weak_reader", "weak_roll_or_reader"]
_FEWEST_READS_A_GAIN = 16
# A card in play passes within this height. Reach beyond it only picks up cards that lie nearby.
_HIGHEST_IN_PLAY_MM = 10


class SweepPoint(Record):
    gain_db: GainDb
    height_mm: int = 0
    hits: int = Field(ge=0)
    trials: int = Field(ge=1)

    @model_validator(mode="after")
    def _is_a_rate(self) -> Self:
        if self.hits > self.trials:
            raise ValueError("hits exceed trials")
        return self

    @property
    def rate(self) -> float:
        return self.hits / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.hits, self.trials)


class TagResult(Record):
    """`fail` is the tag's doing, `error` the jig's. A dead tag has no UID."""

    uid: str | None
    outcome: Outcome
    reason: TagFault | JigFault | None = None
    card: str | None = None
    measurements: tuple[Measurement, ...] = ()
    sweep: tuple[SweepPoint, ...] = ()

    def measurement(self, name: Name) -> Measurement | None:
        return next((found for found in self.measurements if found.name == name), None)

    def as_error(self, reason: JigFault) -> "TagResult":
        return self.model_copy(update={"outcome": "error", "reason": reason})


class SeatResult(Record):
    """`read_at` gives, by each reader's seat, how many of its polls found this seat's card."""

    seat: int = Field(ge=0)
    reader: str
    read_at: dict[int, int]
    measurements: tuple[Measurement, ...]


class Lot(Record):
    verdict: LotVerdict
    judged: int
    failed: int


class Run(Record):
    """Tags are in the order shown, so that a dead one can be found again by its place in the pile."""

    format: Literal[1] = 1
    simulated: bool
    test: Test
    reader: str
    model: str
    gain_db: GainDb | None
    started: str
    wanted: int = Field(default=0, ge=0)
    limits: Limits = Limits()
    reference: TagResult | None = None
    tags: tuple[TagResult, ...] = ()
    pad: tuple[Measurement, ...] = ()
    seats: tuple[SeatResult, ...] = ()

    def with_tag(self, result: TagResult) -> "Run":
        return self.model_copy(update={"tags": (*self.tags, result)})

    @property
    def reader_is_proven(self) -> bool:
        return self.reference is not None and self.reference.outcome == "pass"

    @property
    def reader_is_weak(self) -> bool:
        return self.reference is not None and self.reference.outcome == "fail"

    @property
    def all_is_well(self) -> bool:
        of_readers = [*self.pad, *(measured for seat in self.seats for measured in seat.measurements)]
        passed = all(tag.outcome == "pass" for tag in self.tags) and not failed_names(of_readers)
        return passed and self.finished and not self.reader_is_weak

    @computed_field  # type: ignore[prop-decorator]
    @property
    def finished(self) -> bool:
        return len(self.tags) >= self.wanted

    @computed_field  # type: ignore[prop-decorator]
    @property
    def replace(self) -> list[int]:
        """The places of the stickers to replace, counted from 1."""
        return [place for place, tag in enumerate(self.tags, 1) if tag.outcome == "fail"]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def lot(self) -> Lot:
        """A card shown twice, or a phone, says nothing about the roll."""
        judged = [
            tag
            for tag in self.tags
            if tag.outcome != "error" and tag.reason not in ("duplicate", "random_uid")
        ]
        failed = sum(tag.outcome == "fail" for tag in judged)
        return Lot(verdict=self._lot_verdict(len(judged), failed), judged=len(judged), failed=failed)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recommended_gain_db(self) -> int | None:
        return recommend_gain(self.rate_by_gain(), self.gain_db)

    def rate_by_gain(self) -> list[SweepPoint]:
        tags = [*self.tags, self.reference] if self.reference else self.tags
        return pool_by_gain(
            point for tag in tags for point in tag.sweep if point.height_mm <= _HIGHEST_IN_PLAY_MM
        )

    def _lot_verdict(self, judged: int, failed: int) -> LotVerdict:
        if self.reader_is_weak:
            return "weak_reader"
        if judged < self.limits.lot_size:
            return "too_few"
        if failed / judged <= self.limits.lot_failure_rate_at_most:
            return "good"
        return "weak_roll" if self.reader_is_proven else "weak_roll_or_reader"


def pool_by_gain(points: Iterable[SweepPoint]) -> list[SweepPoint]:
    hits: Counter[GainDb] = Counter()
    trials: Counter[GainDb] = Counter()
    for point in points:
        hits[point.gain_db] += point.hits
        trials[point.gain_db] += point.trials
    return [SweepPoint(gain_db=gain, hits=hits[gain], trials=trials[gain]) for gain in sorted(trials)]


def recommend_gain(points: list[SweepPoint], present_db: int | None) -> int | None:
    """The present gain, unless another is clearly better. Of equals, the middle one has margin both ways."""
    if not any(point.hits for point in points) or min(p.trials for p in points) < _FEWEST_READS_A_GAIN:
        return None
    best_rate = max(point.rate for point in points)
    equals = [point for point in points if point.rate == best_rate]
    best = equals[len(equals) // 2]
    holds_up = any(p.gain_db == present_db and p.interval[1] >= best.interval[0] for p in points)
    return present_db if holds_up else best.gain_db
