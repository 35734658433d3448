"""Which tags are newly on the pad, judged from polls that miss tags now and then. No device or clock here."""

from dataclasses import dataclass, field

from tablekeeper.devices.nfc.interface import Inventory

GONE_AFTER_S = 0.5
# A stalled host has not looked, and a garbled answer may be the missing tag: neither says much.
_LONGEST_LOOK_S = 0.1
_UNCLEAR_WEIGHT = 0.1
_TOGETHER_S = 0.1
_RESTING_S = 1.0
_SMOTHERED_WITHIN_S = 0.5
_PILE_REMEMBERED_S = 60.0


@dataclass
class _Stay:
    first_seen_s: float
    last_seen_s: float
    missing_s: float = 0.0


@dataclass
class _SilentPile:
    """Tags that fell silent together. Stacked stickers detune each other, so they may still be there."""

    uids: set[str]
    smothered: set[str]
    silent_since_s: float
    returned: list[str] = field(default_factory=list)
    returned_s: float = 0.0


class Presence:
    def __init__(self) -> None:
        self._stays: dict[str, _Stay] = {}
        self._pile: _SilentPile | None = None
        self._last_poll_s: float | None = None

    def arrivals(self, found: Inventory, now_s: float) -> list[tuple[str, ...]]:
        """The groups of tags that have arrived, in order. Tags of one group came at once."""
        new = tuple(uid for uid in found.uids if uid not in self._stays)
        self._note(found, now_s)
        if not found.may_be_deaf:
            self._forget_the_gone()
        groups = [new] if self._pile is None else self._sort_out_pile(self._pile, new, now_s)
        return [group for group in groups if group]

    def note_resting(self, found: Inventory, now_s: float) -> None:
        """Takes these tags as having lain there already."""
        self._note(found, now_s)
        self._pile = None

    def _note(self, found: Inventory, now_s: float) -> None:
        looked_s = 0.0 if self._last_poll_s is None else min(now_s - self._last_poll_s, _LONGEST_LOOK_S)
        self._last_poll_s = now_s
        for stay in self._stays.values():
            stay.missing_s += looked_s * (_UNCLEAR_WEIGHT if found.unclear else 1)
        for uid in found.uids:
            stay = self._stays.setdefault(uid, _Stay(now_s, now_s))
            stay.last_seen_s = now_s
            stay.missing_s = 0.0

    def _forget_the_gone(self) -> None:
        gone = [uid for uid, stay in self._stays.items() if stay.missing_s >= GONE_AFTER_S]
        if not gone:
            return
        all_fell_silent = all(stay.missing_s >= GONE_AFTER_S - _TOGETHER_S for stay in self._stays.values())
        if all_fell_silent and (pile := _as_pile(self._stays)):
            self._pile = pile
            self._stays = {}
        else:
            self._stays = {uid: stay for uid, stay in self._stays.items() if uid not in gone}

    def _sort_out_pile(self, pile: _SilentPile, new: tuple[str, ...], now_s: float) -> list[tuple[str, ...]]:
        """One tag of a pile waits a moment for the others. If they read too, the pile never left."""
        earlier = tuple(uid for uid in pile.returned if uid not in pile.smothered)
        if not pile.returned:
            pile.returned_s = now_s
            if now_s - pile.silent_since_s > _PILE_REMEMBERED_S:
                self._pile = None
                return [new]
        pile.returned += [uid for uid in new if uid in pile.uids]
        strangers = tuple(uid for uid in new if uid not in pile.uids)
        waited = now_s - pile.returned_s >= _TOGETHER_S
        if not (strangers or waited):
            return []
        self._pile = None
        if len(pile.returned) > 1:
            for uid in pile.uids:
                self._stays.setdefault(uid, _Stay(now_s, now_s))
            return [strangers]
        return [earlier, tuple(uid for uid in new if uid not in pile.smothered)]


def _as_pile(stays: dict[str, _Stay]) -> _SilentPile | None:
    newest_s = max(stay.first_seen_s for stay in stays.values())
    silent_s = max(stay.last_seen_s for stay in stays.values())
    lay_together = all(stay.last_seen_s >= newest_s for stay in stays.values())
    if len(stays) < 2 or not lay_together:
        return None
    # A tag that had long lain there, and fell silent just as another came, was covered, not lifted.
    covered = silent_s - newest_s <= _SMOTHERED_WITHIN_S
    smothered = {uid for uid, stay in stays.items() if covered and newest_s - stay.first_seen_s >= _RESTING_S}
    return _SilentPile(set(stays), smothered, silent_s)
