"""Who sat in a match, and changes to that: rename, merge, and undo a merge. `roster` reads it.

The log keeps each name as it was typed. When a match is stored, each seat is tied to the player's record that
has that spelling. A merge points one record at another and changes nothing else, so it can be undone later.
Every function works inside its caller's transaction.
"""

import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from tablekeeper.core.errors import InputError
from tablekeeper.core.names import name_key
from tablekeeper.core.words import Text
from tablekeeper.records.parsing import LONGEST_NAME
from tablekeeper.records.revisions import note_change

# No key of a typed name holds a line break. With one, a key stands for a namesake.
NAMESAKE_MARK = "\n"


class Found(NamedTuple):
    """The record that has a spelling, and the person that it is now, under their name."""

    record: int
    person: int
    name: str


def find(connection: sqlite3.Connection, name: str) -> Found | None:
    return _by_key(connection, name_key(name))


def refuse_namesakes(connection: sqlite3.Connection, names: Sequence[str]) -> None:
    for seats in _same_people(connection, names):
        if len(seats) > 1:
            raise InputError(_twice(*(names[seat] for seat in seats[:2])))


def _twice(first: str, second: str) -> Text:
    if first == second:
        return Text("Two players are called {name}. Add an initial to one.", name=first)
    return Text(
        "{first} and {second} count as one player. Add an initial to one.", first=first, second=second
    )


def seat(
    connection: sqlite3.Connection, match_id: str, typed: Sequence[str], known_as: Sequence[str] = ()
) -> None:
    """`known_as` has the names that the players go by where an imported match comes from."""
    keys = [name_key(spelling) for spelling in typed]
    for spelling, name in zip(typed, known_as, strict=False):
        # A spelling that namesakes share says nothing about either.
        if keys.count(name_key(spelling)) == 1:
            _learn(connection, spelling, name)
    names = known_as or typed
    own_records = {found.record for name in names if (found := find(connection, name))}
    for seats in _same_people(connection, names):
        # Only a stored match or a transcript can have namesakes. They are different people.
        first, *namesakes = sorted(seats, key=lambda seat: _claim(connection, names[seat]))
        records = {first: (find(connection, names[first]) or _add(connection, names[first])).record}
        for other in namesakes:
            records[other] = _namesake(connection, names[other], {*records.values(), *own_records})
        connection.executemany(
            "INSERT INTO seats (match_id, seat, player_id) VALUES (?, ?, ?)",
            [(match_id, *pair) for pair in records.items()],
        )


def follow_spelling(connection: sqlite3.Connection, match_id: str, typed: Sequence[str]) -> None:
    rows = connection.execute(
        "SELECT seat, id, name FROM seats JOIN players ON id = player_id WHERE match_id = ? AND NOT is_named",
        (match_id,),
    )
    for seat_number, record, name in rows.fetchall():
        if name != typed[seat_number] and name_key(name) == name_key(typed[seat_number]):
            connection.execute("UPDATE players SET name = ? WHERE id = ?", (typed[seat_number], record))


def rename(connection: sqlite3.Connection, old: str, new: str) -> bool:
    """Whether that was a merge, since someone else has the new name. The old name stays as a spelling."""
    player = require(connection, old)
    new = checked_name(new)
    other = find(connection, new)
    if other and other.person != player.person:
        _merge(connection, player, other)
        return True
    connection.execute("UPDATE players SET name = ?, is_named = 1 WHERE id = ?", (new, player.person))
    connection.execute(
        "INSERT INTO spellings VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET spelling = excluded.spelling",
        (name_key(new), new, player.person),
    )
    return False


def unmerge(connection: sqlite3.Connection, name: str) -> None:
    """The record with that spelling is a person of their own again, with their matches and earlier merges."""
    player = require(connection, name)
    if player.record == player.person:
        raise InputError(
            Text("{name} has not been merged into anyone, so there is nothing to undo.", name=name)
        )
    connection.execute(
        "WITH RECURSIVE leaving (id) AS (SELECT ?1 UNION SELECT players.id FROM players, leaving"
        " WHERE merged_into = leaving.id) UPDATE players SET person = ?1 WHERE id IN leaving",
        (player.record,),
    )
    connection.execute("UPDATE players SET merged_into = NULL WHERE id = ?", (player.record,))
    # Whoever stays may have taken a name that has now left.
    if require(connection, player.name).person != player.person:
        connection.execute(
            "UPDATE players SET name = (SELECT spelling FROM spellings WHERE player_id = ?1 ORDER BY rowid)"
            " WHERE id = ?1",
            (player.person,),
        )
    note_change(connection)


def release_spelling(connection: sqlite3.Connection, spelling: str) -> None:
    """Past matches stay with the player. Whoever types it from now on is someone else."""
    player = require(connection, spelling)
    (own_name,) = connection.execute("SELECT name FROM players WHERE id = ?", (player.record,)).fetchone()
    others = connection.execute(
        "SELECT count(*) FROM spellings WHERE player_id = ? AND key != ?", (player.record, name_key(spelling))
    )
    if name_key(spelling) in (name_key(player.name), name_key(own_name)) or not others.fetchone()[0]:
        raise InputError(
            Text("{name} is a player's own name. Rename them, or undo the merge.", name=spelling)
        )
    connection.execute("DELETE FROM spellings WHERE key = ?", (name_key(spelling),))


def require(connection: sqlite3.Connection, name: str) -> Found:
    if found := find(connection, name):
        return found
    raise InputError(
        Text('There is no player {name}. "tablekeeper matches names" shows them.', name=name[:LONGEST_NAME])
    )


def checked_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise InputError(
            Text("Give the player a name of 1 to {most} ordinary characters.", most=LONGEST_NAME)
        )
    return name


def _merge(connection: sqlite3.Connection, leaving: Found, staying: Found) -> None:
    matches_of = "SELECT match_id FROM seats JOIN players ON id = player_id WHERE person = ?"
    shared = connection.execute(f"{matches_of} INTERSECT {matches_of}", (leaving.person, staying.person))
    if together := shared.fetchone():
        raise InputError(
            Text(
                "{first} and {second} both sat in match {id}, so they are two people. Choose another name.",
                first=leaving.name,
                second=staying.name,
                id=together[0],
            )
        )
    connection.execute("UPDATE players SET merged_into = ? WHERE id = ?", (staying.person, leaving.person))
    connection.execute("UPDATE players SET person = ? WHERE person = ?", (staying.person, leaving.person))
    note_change(connection)


def _by_key(connection: sqlite3.Connection, key: str) -> Found | None:
    row = connection.execute(
        "SELECT record.id, person.id, person.name FROM spellings"
        " JOIN players AS record ON record.id = player_id JOIN players AS person ON person.id = record.person"
        " WHERE key = ?",
        # Half a character, from a command line in another encoding, cannot be sent to SQLite.
        (key.encode(errors="replace").decode(),),
    ).fetchone()
    return Found(*row) if row else None


def _same_people(connection: sqlite3.Connection, names: Sequence[str]) -> list[list[int]]:
    """The seats, grouped by the person whom their names mean."""
    groups: defaultdict[int | str, list[int]] = defaultdict(list)
    for seat_number, name in enumerate(names):
        found = find(connection, name)
        groups[found.person if found else name_key(name)].append(seat_number)
    return list(groups.values())


def _claim(connection: sqlite3.Connection, name: str) -> tuple[bool, bool]:
    """Of namesakes, the lowest is the known player. So each exact spelling is the same person every time."""
    found = find(connection, name)
    return _by_key(connection, _namesake_key(name, 0)) is not None, found is None or found.name != name


def _namesake_key(name: str, number: int) -> str:
    return f"{name}{NAMESAKE_MARK}{number}"


def _namesake(connection: sqlite3.Connection, name: str, seated: set[int]) -> int:
    """The record that this exact spelling had as a namesake before, unless they are at the table already."""
    person_of = "SELECT person FROM players WHERE id = ?"
    present = {connection.execute(person_of, (record,)).fetchone()[0] for record in seated}
    for number in count():
        key = _namesake_key(name, number)
        if (found := _by_key(connection, key)) is None:
            break
        if found.person not in present:
            return found.record
    numbered = (f"{name[: LONGEST_NAME - 6]} ({number})" for number in count(2))
    added = _add(connection, next(free for free in numbered if find(connection, free) is None))
    connection.execute("INSERT INTO spellings VALUES (?, ?, ?)", (key, added.name, added.record))
    return added.record


def _learn(connection: sqlite3.Connection, spelling: str, name: str) -> None:
    """What is known here already is never changed by an import."""
    as_typed = find(connection, spelling)
    as_known = find(connection, name)
    if as_typed and as_known:
        return
    record = (as_known or as_typed or _add(connection, name)).record
    for each in (name, spelling):
        connection.execute("INSERT OR IGNORE INTO spellings VALUES (?, ?, ?)", (name_key(each), each, record))


def _add(connection: sqlite3.Connection, name: str) -> Found:
    record = connection.execute("INSERT INTO players (name) VALUES (?)", (name,)).lastrowid or 0
    connection.execute("UPDATE players SET person = id WHERE id = ?", (record,))
    connection.execute("INSERT INTO spellings VALUES (?, ?, ?)", (name_key(name), name, record))
    return Found(record, record, name)
