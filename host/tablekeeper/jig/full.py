"""The full test of one tag: every gain at every height of the fixture."""

from collections.abc import Sequence

from tablekeeper.core.clock import Clock
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.devices.nfc.settings import GAINS_DB
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.measurements import Measurement, declare
from tablekeeper.jig.operator import Operator, Request, ask_and_wait
from tablekeeper.jig.quick import judge, quick_test
from tablekeeper.jig.results import SweepPoint, TagResult

_READS_A_POINT = 30


def full_test(
    reader: Reader, uid: str, clock: Clock, operator: Operator, heights_mm: Sequence[int], limits: Limits
) -> TagResult:
    """The tag starts on the lowest step. The climb ends where no gain reads it at all."""
    quick = quick_test(reader, uid, clock, limits)
    if quick.outcome == "error" or quick.reason == "random_uid":
        return quick
    restarts = reader.restarts
    sweep: list[SweepPoint] = []
    working_rates: dict[int, float] = {}
    for height_mm in heights_mm:
        if height_mm != heights_mm[0]:
            ask_and_wait(operator, Request("height", height_mm), clock)
        points = _sweep_gains(reader, uid, height_mm)
        sweep += points
        at_working_gain = [point.rate for point in points if point.gain_db == reader.gain_db]
        working_rates[height_mm] = at_working_gain[0] if points else _hits(reader, uid) / _READS_A_POINT
        if not working_rates[height_mm] and not any(point.hits for point in points):
            break
    on_lowest_step = [point for point in sweep if point.height_mm == heights_mm[0]]
    measurements = (
        *quick.measurements,
        *_gain_measurements(on_lowest_step, reader.gain_db, limits),
        _reach(working_rates, limits),
    )
    result = judge(uid, measurements).model_copy(update={"sweep": tuple(sweep)})
    return result if reader.restarts == restarts else result.as_error("reader_fault")


def _hits(reader: Reader, uid: str) -> int:
    return sum(reader.read_once(uid) for _ in range(_READS_A_POINT))


def _sweep_gains(reader: Reader, uid: str, height_mm: int) -> list[SweepPoint]:
    working_db = reader.gain_db
    if working_db is None:
        return []
    points = []
    for gain_db in GAINS_DB:
        reader.set_gain(gain_db)
        hits = _hits(reader, uid)
        points.append(SweepPoint(gain_db=gain_db, height_mm=height_mm, hits=hits, trials=_READS_A_POINT))
    reader.set_gain(working_db)
    return points


def _gain_measurements(points: list[SweepPoint], working_db: int | None, limits: Limits) -> list[Measurement]:
    declared = declare(limits)
    lowest = declared["lowest_reliable_gain"]
    margin = declared["gain_margin"]
    if working_db is None:
        return [lowest.not_measured(), margin.not_measured()]
    lowest_db = min((p.gain_db for p in points if p.rate >= limits.read_rate_at_least), default=None)
    return [lowest.of(lowest_db), margin.of(None if lowest_db is None else working_db - lowest_db)]


def _reach(rate_by_height_mm: dict[int, float], limits: Limits) -> Measurement:
    reliable_mm = [height for height, rate in rate_by_height_mm.items() if rate >= limits.read_rate_at_least]
    reach = declare(limits)["reach"]
    highest_mm = max(rate_by_height_mm)
    if highest_mm in reliable_mm and highest_mm < limits.reach_mm_at_least:
        return reach.not_measured()  # The fixture ran out of steps, which is no fault of the tag.
    return reach.of(max(reliable_mm, default=None))
