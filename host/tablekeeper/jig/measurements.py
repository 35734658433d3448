"""Measurements, whose units and limits are declared before anything is measured."""

import math
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tablekeeper.jig.limits import Limits

Name = Literal[
    "type",
    "read_rate",
    "read_time",
    "earlier_uses",
    "lowest_reliable_gain",
    "gain_margin",
    "reach",
    "self_check",
    "bus_errors",
    "false_reads",
    "stacked_cards",
    "cross_reads",
]
_Z_95 = 1.96


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Measurement(Record):
    """It fails until it is given a value, or is said to be beyond this reader."""

    name: Name
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    value: int | float | str | None = None
    interval: tuple[float, float] | None = None
    trials: int | None = None
    outcome: Literal["pass", "fail", "not measured"] = "fail"

    def of(self, value: float | str | None, trials: int | None = None) -> "Measurement":
        """None is a value that was sought and not found, which fails."""
        within = value is not None and (isinstance(value, str) or self._is_within_limits(value))
        return self.model_copy(
            update={"value": value, "trials": trials, "outcome": "pass" if within else "fail"}
        )

    def of_rate(self, hits: int, trials: int) -> "Measurement":
        interval = tuple(round(bound, 3) for bound in wilson_interval(hits, trials))
        judged = self.of(hits / trials, trials)
        return judged.model_copy(update={"value": round(hits / trials, 3), "interval": interval})

    def not_measured(self) -> "Measurement":
        return self.model_copy(update={"outcome": "not measured"})

    def _is_within_limits(self, value: float) -> bool:
        return (self.at_least is None or value >= self.at_least) and (
            self.at_most is None or value <= self.at_most
        )


def declare(limits: Limits) -> dict[Name, Measurement]:
    declared = [
        Measurement(name="type", unit=""),
        Measurement(name="read_rate", unit="fraction", at_least=limits.read_rate_at_least),
        Measurement(name="read_time", unit="ms", at_most=limits.read_time_ms_at_most),
        Measurement(name="earlier_uses", unit="count", at_most=0),
        Measurement(name="lowest_reliable_gain", unit="dB"),
        Measurement(name="gain_margin", unit="dB", at_least=limits.gain_margin_db_at_least),
        Measurement(name="reach", unit="mm", at_least=limits.reach_mm_at_least),
        Measurement(name="self_check", unit="count", at_most=0),
        Measurement(name="bus_errors", unit="count", at_most=limits.bus_errors_at_most),
        Measurement(name="false_reads", unit="count", at_most=limits.false_reads_at_most),
        Measurement(name="stacked_cards", unit="count", at_least=limits.stacked_cards_at_least),
        Measurement(name="cross_reads", unit="count", at_most=limits.cross_reads_at_most),
    ]
    return {measurement.name: measurement for measurement in declared}


def failed_names(measurements: Iterable[Measurement]) -> list[Name]:
    return [measurement.name for measurement in measurements if measurement.outcome == "fail"]


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a rate. Unlike the usual formula, it holds at 0% and 100%."""
    z_squared = _Z_95**2
    centre = (hits + z_squared / 2) / (trials + z_squared)
    half = _Z_95 * math.sqrt(hits * (trials - hits) / trials + z_squared / 4) / (trials + z_squared)
    return max(0.0, centre - half), min(1.0, centre + half)
