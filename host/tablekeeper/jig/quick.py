"""The quick test of one tag: its type, read rate and read time, within two seconds."""

import math
import statistics
from collections import Counter

from tablekeeper.core.clock import Clock
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.devices.nfc.settings import GAINS_DB
from tablekeeper.devices.nfc.uid import is_random_uid
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.measurements import Measurement, Name, declare, failed_names
from tablekeeper.jig.results import JigFault, SweepPoint, TagFault, TagResult

QUICK_MEASUREMENTS: tuple[Name, ...] = ("type", "read_rate", "read_time", "earlier_uses")
_READING_S = 1.75
_WHOLE_TEST_S = 1.85
_FEWEST_READS = 15
# Reading stops once a good tag or a weak one explains the reads 100,000 times better than the other.
# Those two have three times, and a third of, the limit's odds of answering: 92% and 57% for a limit of 80%.
_DECISIVE_EVIDENCE = math.log(100_000)
_ODDS_APART = 3
_FEWEST_HITS_BEFORE_LIFTING = 3
_FEWEST_MISSES_AFTER_LIFTING = 12
_TYPE_TRIES = 3
_MOST_SURVEY_ROUNDS = 4
_NTAG_BY_SIZE_CODE = {0x0B: "NTAG210", 0x0E: "NTAG212", 0x0F: "NTAG213", 0x11: "NTAG215", 0x13: "NTAG216"}
_FAULT_BY_MEASUREMENT: dict[Name, TagFault] = {
    "earlier_uses": "duplicate",
    "read_rate": "weak",
    "read_time": "slow",
    "gain_margin": "low_margin",
    "lowest_reliable_gain": "low_margin",
    "reach": "short_reach",
}


def quick_test(
    reader: Reader,
    uid: str,
    clock: Clock,
    limits: Limits | None = None,
    earlier_uses: int = 0,
    survey_gains: bool = False,
) -> TagResult:
    """Tests a tag that lies on the reader. `survey_gains` spends any time left on trying every gain."""
    limits = limits or Limits()
    declared = declare(limits)
    start_s = clock.now_s()
    restarts = reader.restarts
    kind = _tag_type(reader, uid)
    reads, times_ms = _read_until_clear(reader, uid, clock, limits.read_rate_at_least, start_s + _READING_S)
    read_time = declared["read_time"]
    measurements = (
        declared["type"].of(kind) if kind else declared["type"].not_measured(),
        declared["read_rate"].of_rate(sum(reads), len(reads)),
        read_time.of(round(statistics.median(times_ms), 1)) if times_ms else read_time.not_measured(),
        declared["earlier_uses"].of(earlier_uses),
    )
    result = judge(uid, measurements)
    if fault := _jig_fault(reads, limits, restarted=reader.restarts != restarts):
        return result.as_error(fault)
    if not survey_gains or result.reason == "random_uid":
        return result
    return result.model_copy(update={"sweep": _survey(reader, uid, clock, start_s + _WHOLE_TEST_S)})


def judge(uid: str, measurements: tuple[Measurement, ...]) -> TagResult:
    failed = failed_names(measurements)
    faults: list[TagFault] = ["random_uid"] if is_random_uid(uid) else []
    faults += [fault for name, fault in _FAULT_BY_MEASUREMENT.items() if name in failed]
    outcome = "fail" if failed or faults else "pass"
    return TagResult(uid=uid, outcome=outcome, reason=next(iter(faults), None), measurements=measurements)


def _tag_type(reader: Reader, uid: str) -> str | None:
    version = next(filter(None, (reader.tag_version(uid) for _ in range(_TYPE_TRIES))), None)
    if version is None:
        return None
    is_nxp_ntag = version[1:3] == b"\x04\x04"
    return (_NTAG_BY_SIZE_CODE.get(version[6]) if is_nxp_ntag else None) or version.hex(" ").upper()


def _read_until_clear(
    reader: Reader, uid: str, clock: Clock, least_rate: float, deadline_s: float
) -> tuple[list[bool], list[float]]:
    """Wald's sequential test: a clear case takes about 25 reads, and only a doubtful one takes them all."""
    odds = least_rate / (1 - least_rate)
    good, weak = (shifted / (1 + shifted) for shifted in (odds * _ODDS_APART, odds / _ODDS_APART))
    reads: list[bool] = []
    times_ms: list[float] = []
    evidence = 0.0
    while True:
        before_s = clock.now_s()
        reads.append(reader.read_once(uid))
        if reads[-1]:
            times_ms.append(1000 * (clock.now_s() - before_s))
        evidence += math.log(good / weak if reads[-1] else (1 - good) / (1 - weak))
        clear = abs(evidence) >= _DECISIVE_EVIDENCE and len(reads) >= _FEWEST_READS
        if clock.now_s() >= deadline_s or (clear and not _misses_since_reading_well(reads, least_rate)):
            return reads, times_ms


def _misses_since_reading_well(reads: list[bool], least_rate: float) -> int:
    """A tag that read well and then never again has been taken away, and is not to blame."""
    hits = sum(reads)
    if hits < _FEWEST_HITS_BEFORE_LIFTING:
        return 0
    misses_since = reads[::-1].index(True)
    return misses_since if hits / (len(reads) - misses_since) >= least_rate else 0


def _jig_fault(reads: list[bool], limits: Limits, restarted: bool) -> JigFault | None:
    if restarted:
        return "reader_fault"
    if _misses_since_reading_well(reads, limits.read_rate_at_least) >= _FEWEST_MISSES_AFTER_LIFTING:
        return "taken_away"
    return "too_few_reads" if len(reads) < _FEWEST_READS else None


def _survey(reader: Reader, uid: str, clock: Clock, deadline_s: float) -> tuple[SweepPoint, ...]:
    """A few reads say little of one tag, but over a deck they show which gain suits the pad."""
    working_db = reader.gain_db
    if working_db is None:
        return ()
    hits: Counter[int] = Counter()
    rounds = 0
    round_s = 0.15
    while rounds < _MOST_SURVEY_ROUNDS and (before_s := clock.now_s()) + round_s <= deadline_s:
        for gain_db in GAINS_DB:
            reader.set_gain(gain_db)
            hits[gain_db] += reader.read_once(uid)
        rounds = rounds + 1
        round_s = clock.now_s() - before_s
    reader.set_gain(working_db)
    return tuple(SweepPoint(gain_db=gain, hits=hits[gain], trials=rounds) for gain in GAINS_DB if rounds)
