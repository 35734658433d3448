"""The jig's findings as sentences, for the terminal and the report alike."""

from tablekeeper.core.words import Text
from tablekeeper.jig.measurements import Measurement, Name, failed_names
from tablekeeper.jig.operator import Request
from tablekeeper.jig.results import JigFault, LotVerdict, Run, SeatResult, TagFault, TagResult, Test

SIMULATED = Text("Simulated run: no real tag or reader was measured.")
TITLES: dict[Test, Text] = {
    "quick": Text("Quick test of stickers"),
    "deck": Text("Test of a deck's stickers"),
    "full": Text("Full test of a sticker"),
    "pad": Text("Test of the pad"),
    "seats": Text("Test of cross-talk between seats"),
}
OUTCOMES = {
    "pass": Text("PASS"),
    "fail": Text("FAIL"),
    "error": Text("ERROR"),
    "not measured": Text("not measured"),
}
NAMES: dict[Name, Text] = {
    "type": Text("Tag type"),
    "read_rate": Text("Read rate"),
    "read_time": Text("Read time"),
    "earlier_uses": Text("Earlier uses of the UID"),
    "lowest_reliable_gain": Text("Lowest reliable gain"),
    "gain_margin": Text("Gain margin"),
    "reach": Text("Reading height"),
    "self_check": Text("Self-check faults"),
    "bus_errors": Text("Bytes garbled on the bus"),
    "false_reads": Text("Reads on an empty pad"),
    "stacked_cards": Text("Stacked cards that read"),
    "cross_reads": Text("Reads at other seats"),
}
REASONS: dict[TagFault | JigFault, Text] = {
    "weak": Text("It misses too many reads. Replace the sticker."),
    "slow": Text("It reads too slowly. Replace the sticker."),
    "dead": Text("It does not answer. Replace the sticker."),
    "duplicate": Text("This UID came before. Unless the card was shown twice, replace the sticker."),
    "random_uid": Text("Its UID changes at each read, as a phone's does. Use an NTAG sticker."),
    "low_margin": Text("It needs more gain than is set. Raise the gain, or replace the sticker."),
    "short_reach": Text("It reads only when very close. Replace the sticker."),
    "taken_away": Text("It was lifted before the test ended. Lay it down again, and wait for the result."),
    "reader_fault": Text("The reader faltered. Check its wires, and show the card again."),
    "too_few_reads": Text("There was time for too few reads. Close other programs, and show the card again."),
    "no_reference": Text(
        "Nothing answered, and no reference tag has proved the reader. "
        "Show it, or choose one with: tablekeeper jig reference"
    ),
    "weak_reader": Text("The reference tag fails too, so this says nothing about the sticker."),
}
PAD_FIXES: dict[Name, Text] = {
    "self_check": Text("The chip had to be restarted. Check its power supply."),
    "bus_errors": Text(
        "Check the wiring: reseat the wires, and shorten them. "
        "For an RC522, keep them under 30 cm, or lower spi_hz under [reader]."
    ),
    "false_reads": Text("A tag is within range of the empty pad. Move spare stickers and phones away."),
    "stacked_cards": Text("Too few cards read. Keep metal away from the pad, and run: tablekeeper jig full"),
}


def prompt(request: Request) -> Text:
    return {
        "reference": Text("Lay the reference tag on the pad."),
        "tag": Text("Lay card {number} on the pad.", number=request.number),
        "height": Text(
            "Move the card to the {number} mm step, then press start or Enter.", number=request.number
        ),
        "empty": Text("Clear the pad, then press start or Enter."),
        "pile": Text(
            "Stack cards on the pad, {number} in all, then press start or Enter.", number=request.number
        ),
        "seat": Text(
            "Lay one card on the mat of seat {number}, and none on the others. Then press start or Enter.",
            number=request.number + 1,
        ),
        "every_seat": Text("Lay a card on every mat, then press start or Enter."),
    }[request.kind]


def seat_name(seat: int) -> Text:
    return Text("Seat {number}", number=seat + 1)


def amount(value: float, unit: str) -> str:
    if unit == "fraction":
        return f"{value:.0%}"
    return f"{value:g}" if unit == "count" else f"{value:g} {unit}"


def reading(measurement: Measurement | None) -> Text | str:
    if measurement is None or measurement.outcome == "not measured":
        return OUTCOMES["not measured"]
    if measurement.value is None:
        return Text("none found")
    if isinstance(measurement.value, str):
        return measurement.value
    value = amount(measurement.value, measurement.unit)
    if measurement.interval:
        low, high = measurement.interval
        return f"{value} ({100 * low:.0f}–{high:.0%})"
    return f"{value} / {measurement.trials}" if measurement.trials else value


def limit(measurement: Measurement) -> Text | str:
    if measurement.at_least is not None:
        return Text("at least {amount}", amount=amount(measurement.at_least, measurement.unit))
    if measurement.at_most is not None:
        return Text("at most {amount}", amount=amount(measurement.at_most, measurement.unit))
    return ""


def tag_name(tag: TagResult) -> Text | str:
    if tag.uid is None:
        return Text("no UID")
    return f"{tag.uid} ({tag.card})" if tag.card else tag.uid


def conclusions(run: Run) -> list[Text]:
    found = [PAD_FIXES[m.name] for m in run.pad if m.outcome == "fail" and m.name in PAD_FIXES]
    found += [advice for seat in run.seats for advice in _seat_advice(seat)]
    if run.seats and run.all_is_well:
        found.append(Text("Each reader reads its own card, and the cross-talk is within the limit."))
    if not run.finished:
        found.append(Text("Unfinished: {done} of {wanted} tested.", done=len(run.tags), wanted=run.wanted))
    if run.test in ("quick", "deck"):
        found.append(lot_verdict(run))
    if run.recommended_gain_db is not None:
        found.append(_gain_advice(run, run.recommended_gain_db))
    return found


def lot_verdict(run: Run) -> Text:
    lot = run.lot
    counts = {"failed": lot.failed, "judged": lot.judged}
    verdicts: dict[LotVerdict, Text] = {
        "too_few": Text("A verdict on the lot needs {size} stickers.", size=run.limits.lot_size),
        "good": Text("The lot is good: {failed} of {judged} stickers were weak or dead.", **counts),
        "weak_roll": Text(
            "The lot is weak: {failed} of {judged} stickers were weak or dead, "
            "while the reference tag reads well.",
            **counts,
        ),
        "weak_roll_or_reader": Text(
            "The lot or the reader is weak: {failed} of {judged} stickers failed. "
            "A reference tag tells which.",
            **counts,
        ),
        "weak_reader": Text(
            "The reader is weak: even the reference tag fails. Find a better gain with: tablekeeper jig full"
        ),
    }
    return verdicts[lot.verdict]


def _seat_advice(seat: SeatResult) -> list[Text]:
    failed = failed_names(seat.measurements)
    facts = {"seat": seat.seat + 1, "others": [other + 1 for other in seat.read_at if other != seat.seat]}
    if facts["others"] and seat.seat not in seat.read_at:
        swapped = Text(
            "The card at seat {seat} was read only by the reader of seat {others}. "
            "Their cables are swapped: change them back, or set up the seats again.",
            **facts,
        )
        return [swapped]
    advice: dict[Name, Text] = {
        "read_rate": Text(
            "The reader at seat {seat} misses its own card. "
            "Move its mat away from metal and from the other mats, and check the hub's power.",
            seat=seat.seat + 1,
        ),
        "cross_reads": Text(
            "The card at seat {seat} was also read at seat {others}. Move those mats further apart.", **facts
        ),
    }
    return [advice[name] for name in failed]


def _gain_advice(run: Run, gain_db: int) -> Text:
    if gain_db == run.gain_db:
        return Text("The present gain of {gain} dB suits this pad.", gain=gain_db)
    return Text(
        "Recommended gain: {gain} dB, in place of {present} dB. "
        "Save it with: tablekeeper jig save-gain {gain}",
        gain=gain_db,
        present=run.gain_db,
    )
