"""A match or an evening, told for people who were not there. It is all public, and follows from the log."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.values import SheetRow, best_seats
from tablekeeper.records.history import Timeline, timeline_of
from tablekeeper.records.initials import Initials
from tablekeeper.records.match import Match
from tablekeeper.records.notes import notes_of
from tablekeeper.records.results import progress_of, ranks_in
from tablekeeper.records.roster import Roster
from tablekeeper.records.selection import Selection, evening_of
from tablekeeper.records.store import MatchStore, Summary, UnreadableMatch

MOST_MATCHES = 100
# With fewer rows, nobody can be said to have led or come back.
_ROWS_OF_A_RACE = 3


@dataclass(frozen=True)
class Fall:
    seq: int
    caption: Text


@dataclass(frozen=True)
class Account:
    """One match of a report."""

    summary: Summary
    players: Sequence[str]
    variant: Text | None
    minutes: int
    sheet: Sequence[SheetRow]
    # Rank and seat, the best first.
    ranking: list[tuple[int, int]]
    story: list[Text]
    falls: list[Fall]
    notes: list[str]

    @property
    def heading(self) -> Text:
        started = f"{self.summary.started_at.astimezone():%H:%M}"
        return Text("{time} {game}", time=started, game=self.summary.header.game.title)

    @property
    def facts(self) -> list[Text]:
        found = [
            self.variant,
            Text("{minutes} min", minutes=self.minutes) if self.minutes else None,
            Text("bench match") if self.summary.bench else None,
        ]
        return list(filter(None, found))


@dataclass(frozen=True)
class Report:
    day: date
    is_evening: bool
    overview: list[Text]
    accounts: list[Account]

    @property
    def title(self) -> Text:
        if self.is_evening:
            return Text("Game night of {day}", day=self.day)
        return Text("{game}, {day}", game=self.accounts[0].summary.header.game.title, day=self.day)


def match_report(store: MatchStore, match_id: str, *, initials: bool) -> Report:
    summary = store.summary(match_id)
    (account,) = _accounts(store, [timeline_of(store, match_id)], [summary], initials=initials)
    return Report(evening_of(summary.started_at), False, [], [account])


def evening_report(store: MatchStore, day: date, *, initials: bool) -> Report:
    """The real matches of every table in which something was scored, in the order of their starts."""
    listed = store.summaries(selection=Selection(day, day))
    summaries = sorted(filter(is_worth_telling, listed), key=lambda each: (each.started_at, int(each.id)))
    if not 0 < len(summaries) <= MOST_MATCHES:
        raise InputError(
            Text(
                "A report takes 1 to {most} scored matches, and {day} has {count}. "
                "Choose another day, or one match.",
                most=MOST_MATCHES,
                day=day,
                count=len(summaries),
            )
        )
    unreadable: list[str] = []

    def timelines() -> Iterator[Timeline]:
        """One at a time, since each may need megabytes."""
        for summary in summaries:
            try:
                yield timeline_of(store, summary.id)
            except UnreadableMatch:
                unreadable.append(summary.id)

    accounts = _accounts(store, timelines(), summaries, initials=initials)
    left_out = (
        [Text("These matches are unreadable, and are left out: {ids}.", ids=unreadable)] if unreadable else []
    )
    return Report(day, True, [*_overview(accounts), *left_out], accounts)


def story_of(match: Match, players: Sequence[str]) -> list[Text]:
    """Who won and how, then the game's own highlights."""
    chronicle = match.game.chronicle
    highlights = chronicle.highlights(match.state, players) if chronicle else ()
    progress = progress_of(match)
    if not match.outcome.finished:
        return [Text("The match is not finished."), *highlights]
    if progress and not progress.scored:
        return [Text("The match ended before anything was scored.")]
    return [_verdict(match, players), *_race(match, players), *highlights]


def is_worth_telling(summary: Summary) -> bool:
    return summary.counts or (
        not summary.bench and summary.progress is not None and summary.progress.scored > 0
    )


def _accounts(
    store: MatchStore, timelines: Iterable[Timeline], summaries: Sequence[Summary], *, initials: bool
) -> list[Account]:
    roster = Roster(store.database)
    short = _initials_in(summaries, roster) if initials else None
    accounts = []
    for timeline in timelines:
        summary = timeline.summary
        match = timeline.match
        names = roster.as_known(summary).header.players
        players = tuple(map(short.of, names)) if short else names
        notes = list(notes_of(store.database, summary.id).values())
        accounts.append(
            Account(
                summary,
                players,
                variant=match.game.chronicle.variant(match.header.options) if match.game.chronicle else None,
                minutes=timeline.minutes,
                sheet=match.game.sheet(match.state),
                ranking=sorted(
                    (rank, seat) for seat, rank in enumerate(ranks_in(match.header, match.result()))
                ),
                story=story_of(match, players),
                falls=list(_falls(timeline, players, store.picture_seqs(summary.id))),
                notes=list(map(short.within, notes)) if short else notes,
            )
        )
    return accounts


def _initials_in(summaries: Sequence[Summary], roster: Roster) -> Initials:
    """By present name, with every name that each has been typed under."""
    people: dict[str, list[str]] = {}
    for summary in summaries:
        seated = roster.seated_in(summary)
        for seat, typed in enumerate(summary.header.players):
            names = seated[seat].all_names if seated else (typed,)
            people.setdefault(names[0], list(names)).append(typed)
    return Initials(list(people.values()), (player.all_names for player in roster.everyone()))


def _falls(timeline: Timeline, players: Sequence[str], pictured: Sequence[int]) -> Iterator[Fall]:
    game = timeline.summary.header.game
    for moment in timeline.moments:
        has_failed = game.camera is not None and game.camera.verdict_in(moment.entry.event) is False
        if has_failed and moment.undone_by is None and moment.entry.seq in pictured:
            row = [row for row in game.sheet(moment.after.state) if row.ok is not None][-1]
            carriers = [players[seat] for seat in row.seats or ()]
            yield Fall(
                moment.entry.seq,
                Text("Failed: {what}, carried by {players}", what=row.label, players=carriers),
            )


def _verdict(match: Match, players: Sequence[str]) -> Text:
    winners = match.outcome.winners
    scores = match.outcome.scores
    if len(winners) != 1:
        return Text(
            "{players} shared the win, on {total}.",
            players=[players[seat] for seat in winners],
            total=scores[winners[0]],
        )
    total = scores[winners[0]]
    margin = min(abs(total - score) for seat, score in enumerate(scores) if seat != winners[0])
    return Text(
        "{player} won by {margin}, with a total of {total}.",
        player=players[winners[0]],
        margin=margin,
        total=total,
    )


def _race(match: Match, players: Sequence[str]) -> Iterator[Text]:
    """Only the rows that were played, since an adjustment has no place in time."""
    progress = progress_of(match)
    rows = match.game.sheet(match.state)[: progress.scored if progress else None]
    if len(match.outcome.winners) != 1 or len(rows) < _ROWS_OF_A_RACE:
        return
    (winner,) = match.outcome.winners
    fewest_wins = match.game.fewest_wins(match.header.options)
    totals = list(
        zip(*(accumulate(points) for points in zip(*(row.points for row in rows), strict=True)), strict=True)
    )
    leaders = [best_seats(each, fewest_wins=fewest_wins) for each in totals]
    if leaders[-1] != (winner,):
        return
    deficit = max(abs(each[best[0]] - each[winner]) for each, best in zip(totals, leaders, strict=True))
    if deficit:
        yield Text("{player} came back from {deficit} behind.", player=players[winner], deficit=deficit)
    else:
        yield Text("{player} was never behind.", player=players[winner])


def _overview(accounts: Sequence[Account]) -> Iterator[Text]:
    people = {name for account in accounts for name in account.players}
    yield Text.counted(
        "{people} people played {count} match.",
        "{people} people played {count} matches.",
        len(accounts),
        people=len(people),
    )
    wins = Counter(
        account.players[seat] for account in accounts for seat in account.summary.result["winners"]
    )
    if (most := max(wins.values(), default=0)) > 1:
        yield Text(
            "The most wins, {count}, went to {players}.",
            count=most,
            players=[name for name in wins if wins[name] == most],
        )
