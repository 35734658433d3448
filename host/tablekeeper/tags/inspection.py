"""Looks at what lies on the pad before it is enrolled: is it one tag, does its UID last, is it strong?"""

from datetime import datetime

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import PushingReader, Reader
from tablekeeper.devices.nfc.uid import is_random_uid
from tablekeeper.jig import words
from tablekeeper.jig.quick import quick_test
from tablekeeper.jig.results import Run, TagResult

# A sticker that answers half the time is seen again within these in all but one case in 250.
_MOST_LOOKS = 8
CHANGING_UID = words.REASONS["random_uid"]


class Unfit(TablekeeperError):
    """What is on the pad cannot be enrolled."""


def steady_uid(uids: tuple[str, ...], reader: Reader) -> str:
    """The UID of the one tag that arrived, once it has been read a second time."""
    if any(map(is_random_uid, uids)):
        raise Unfit(CHANGING_UID)
    if len(uids) > 1:
        raise Unfit(
            Text("Two tags came at once. Touch one card at a time, and check the sleeve for a second.")
        )
    if isinstance(reader, PushingReader):
        # It cannot be asked again. A phone has read the tag's whole content before it tells of one.
        return uids[0]
    others: set[str] = set()
    for _ in range(_MOST_LOOKS):
        found = reader.poll().uids
        if uids[0] in found:
            return uids[0]
        others.update(found)
    if len(others) > _MOST_LOOKS // 2:
        raise Unfit(CHANGING_UID)
    raise Unfit(Text("That tag was read only once. Touch it again, more slowly."))


class LotTest:
    """The jig's quick test, sticker by sticker, and what the results say about their roll."""

    def __init__(self, clock: Clock, reference_uid: str | None) -> None:
        self._clock = clock
        self.reference_uid = reference_uid
        self._run: Run | None = None

    @property
    def verdict(self) -> Text | None:
        return words.lot_verdict(self._run) if self._run else None

    @property
    def has_verdict(self) -> bool:
        return self._run is not None and self._run.lot.verdict != "too_few"

    def test(self, uid: str, reader: Reader) -> TagResult:
        """A sticker that is tested again counts once, with its latest result."""
        run = self._run or _new_run(reader)
        result = quick_test(reader, uid, self._clock)
        if uid == self.reference_uid:
            self._run = run.model_copy(update={"reference": result})
            return result
        if result.outcome == "fail" and run.reader_is_weak:
            result = result.as_error("weak_reader")
        others = tuple(tag for tag in run.tags if tag.uid != uid)
        self._run = run.model_copy(update={"tags": (*others, result)})
        return result

    def count_dead(self) -> Text:
        """Silence is the sticker's fault only if the reference tag has proved the reader."""
        if not (self._run and self._run.reader_is_proven):
            return words.REASONS["no_reference"]
        self._run = self._run.with_tag(TagResult(uid=None, outcome="fail", reason="dead"))
        return words.REASONS["dead"]


def result_text(result: TagResult) -> Text:
    rate = words.reading(result.measurement("read_rate"))
    text = Text("{outcome}: read rate {rate}.", outcome=words.OUTCOMES[result.outcome], rate=rate)
    return (
        Text("{state} {remark}", state=text, remark=words.REASONS[result.reason]) if result.reason else text
    )


def _new_run(reader: Reader) -> Run:
    info = reader.info
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    facts = {"simulated": info.simulated, "reader": info.name, "model": info.model, "started": started}
    return Run.model_validate(facts | {"test": "quick", "gain_db": reader.gain_db})
