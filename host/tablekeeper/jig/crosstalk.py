"""The test of the seats' readers together: does each read its own card, and no neighbour's?

Every reader polls at once, on a thread of its own, since only then do their fields disturb each other.
"""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from tablekeeper.core.clock import Clock
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.measurements import declare
from tablekeeper.jig.operator import Operator, Request, ask_and_wait
from tablekeeper.jig.results import SeatResult

POLLS = 100

# By seat, how many of that reader's polls found each UID.
Sightings = dict[int, Counter[str]]


def crosstalk_test(
    readers: Mapping[int, Reader], clock: Clock, operator: Operator, limits: Limits
) -> tuple[SeatResult, ...]:
    """One card goes from mat to mat, as a reader that has a card of its own may overlook another."""
    declared = declare(limits)
    with_one_card = {}
    for seat in readers:
        ask_and_wait(operator, Request("seat", seat), clock)
        with_one_card[seat] = _poll_together(readers)
    ask_and_wait(operator, Request("every_seat"), clock)
    with_all_cards = _poll_together(readers)
    results = []
    for seat, reader in readers.items():
        read_at = _reads_of_the_card(seat, with_one_card[seat])
        cross_reads = sum(polls for other, polls in read_at.items() if other != seat)
        # The worse of the two, so that neither a neighbour's card nor its field can pass for this one.
        own_reads = min(read_at.get(seat, 0), max(with_all_cards[seat].values(), default=0))
        measurements = (
            declared["read_rate"].of_rate(own_reads, POLLS),
            declared["cross_reads"].of(cross_reads, POLLS * (len(readers) - 1)),
        )
        results.append(
            SeatResult(seat=seat, reader=reader.info.name, read_at=read_at, measurements=measurements)
        )
    return tuple(results)


def _poll_together(readers: Mapping[int, Reader]) -> Sightings:
    def poll(reader: Reader) -> Counter[str]:
        return Counter(uid for _ in range(POLLS) for uid in reader.poll().uids)

    with ThreadPoolExecutor(len(readers), "jig") as threads:
        return dict(zip(readers, threads.map(poll, readers.values()), strict=True))


def _reads_of_the_card(seat: int, sightings: Sightings) -> dict[int, int]:
    """If the seat's own reader found nothing, the card is whichever the others found."""
    found = sightings[seat] or sum(sightings.values(), Counter[str]())
    if not found:
        return {}
    [(uid, _)] = found.most_common(1)
    return {reader_seat: polls[uid] for reader_seat, polls in sightings.items() if polls[uid]}
