"""Which matches a list or a season is about."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text

# An evening that runs past midnight is still one evening.
EVENING_BEGINS = time(5)
_YEARS = range(1970, 9000)
_HAS_PERSON = (
    "EXISTS (SELECT 1 FROM seats JOIN players ON players.id = player_id"
    " WHERE match_id = matches.id AND person = ?)"
)


@dataclass(frozen=True)
class Selection:
    """Both days are included. A day is the evening of that date, in the server's time zone."""

    first_day: date | None = None
    last_day: date | None = None
    game: str | None = None
    person: int | None = None
    removed: bool = False

    def condition(self) -> tuple[str, list[object]]:
        """SQL about the table `matches`, and its parameters."""
        clauses = {
            "removed = ?": self.removed,
            "started_at >= ?": self.first_day and _beginning(self.first_day),
            "started_at < ?": self.last_day and _beginning(self.last_day + timedelta(days=1)),
            "game = ?": self.game,
            _HAS_PERSON: self.person,
        }
        given = {clause: value for clause, value in clauses.items() if value is not None}
        return " AND ".join(given), list(given.values())


EVERYTHING = Selection()


def parse_day(typed: str | None) -> date | None:
    if not typed:
        return None
    try:
        day = date.fromisoformat(typed)
    except ValueError:
        day = None
    if day is None or day.year not in _YEARS:
        raise InputError(Text('"{typed}" is not a date. Write it like 2025-03-01.', typed=typed[:40]))
    return day


def evening_of(moment: datetime) -> date:
    local = moment.astimezone()
    return local.date() - timedelta(days=local.time() < EVENING_BEGINS)


def _beginning(day: date) -> str:
    return datetime.combine(day, EVENING_BEGINS).astimezone(UTC).isoformat(timespec="seconds")
