"""The test of the pad itself."""

from tablekeeper.core.clock import Clock
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.measurements import Measurement, declare
from tablekeeper.jig.operator import Operator, Request, ask_and_wait

_ECHO_BYTES = 4096
_EMPTY_POLLS = 250
_PILE_POLLS = 30
_TALLEST_PILE = 5


def pad_test(reader: Reader, clock: Clock, operator: Operator, limits: Limits) -> tuple[Measurement, ...]:
    """The self-check counts the times that the driver's own checks had to restart the chip."""
    declared = declare(limits)
    restarts = reader.restarts
    ask_and_wait(operator, Request("empty"), clock)
    wrong_bytes = reader.count_bus_errors(_ECHO_BYTES)
    bus = declared["bus_errors"]
    false_reads = sum(bool(reader.poll().uids) for _ in range(_EMPTY_POLLS))
    stacked_cards = _tallest_readable_pile(reader, clock, operator, limits)
    return (
        declared["self_check"].of(reader.restarts - restarts),
        bus.not_measured() if wrong_bytes is None else bus.of(wrong_bytes, _ECHO_BYTES),
        declared["false_reads"].of(false_reads, _EMPTY_POLLS),
        declared["stacked_cards"].of(stacked_cards),
    )


def _tallest_readable_pile(reader: Reader, clock: Clock, operator: Operator, limits: Limits) -> int:
    tallest = min(reader.info.most_tags_at_once or _TALLEST_PILE, _TALLEST_PILE)
    for size in range(1, tallest + 1):
        ask_and_wait(operator, Request("pile", size), clock)
        whole_reads = sum(len(reader.poll().uids) >= size for _ in range(_PILE_POLLS))
        if whole_reads / _PILE_POLLS < limits.read_rate_at_least:
            return size - 1
    return tallest
