"""Saves this release's stored formats, for later releases to be held to.

    .venv/bin/python -m tests.records.formats.make

Run it once for each new format of the database. What it has saved is never made again or edited.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tablekeeper.core import home
from tablekeeper.games import all_games
from tablekeeper.games.values import Undo
from tablekeeper.records import exports, figures
from tablekeeper.records.backup import write_backup
from tablekeeper.records.database import database_path
from tablekeeper.records.schema import MIGRATIONS
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import Tag, TagBook
from tests.support.history import HTTP, jpeg, opened_store, short_header, store_match, whole_match

FOLDER = Path(__file__).parent


def fill(store):
    tags = TagBook(store.database)
    tags.save(Tag("04:00:00:12:00:00:FF", deck=None))
    for number, (name, game) in enumerate(all_games().items()):
        header = short_header(name)
        events = whole_match(header)
        stored = store_match(store, header, events[:-1], Source("reader"))
        store.append(stored, [Undo(), *events[-2:]], Source("camera"), jpeg())
        store_match(store, header, events[:6], Source("panel", simulated=True))
        store_match(store, header, events[: len(events) // 2], HTTP)
        tags.save(Tag(f"04:00:00:12:00:00:{number:02X}", name, next(iter(game.cards(header.options)))))


def facts_of(store):
    """What a person would notice the loss of."""
    return {
        "on_table": store.current_id(),
        "matches": [_match_facts(store, summary) for summary in store.summaries()],
        "tags": [
            list(row) for row in store.database.query("SELECT uid, game, card, deck FROM tags ORDER BY uid")
        ],
        "figures": {
            f"{found.game.name} {player.name}": [
                f"{share.hits}/{share.tries}" for share in (player.wins, *player.tallies)
            ]
            for found in figures.of_all_games(store.database)
            for player in found.players
        },
    }


def _match_facts(store, summary):
    match = store.load(summary.id).match
    entries = store.entries(summary)
    return {
        "id": summary.id,
        "uuid": summary.uuid,
        "game": summary.header.game.name,
        "players": list(summary.header.players),
        "started_at": summary.started_at.isoformat(),
        "bench": summary.bench,
        "seq": match.seq,
        **{name: match.result()[name] for name in ("finished", "scores", "winners")},
        "sources": sorted({entry.source for entry in entries}),
        "picture_bytes": {
            str(seq): len(store.picture(summary.id, seq)) for seq in store.picture_seqs(summary.id)
        },
    }


def save(folder):
    home.settings_path().write_text('format = 1\n\n[table]\nlanguage = "ja"\n')
    with opened_store() as store:
        fill(store)
        (folder / "facts.json").write_text(
            json.dumps(facts_of(store), ensure_ascii=False, indent=1) + "\n", "utf-8"
        )
        for summary in store.summaries():
            if summary.result["finished"]:
                (folder / f"match-{summary.id}.jsonl").write_text(
                    exports.transcript_of(store, summary), "utf-8"
                )
    shutil.copyfile(database_path(), folder / "tablekeeper.db")
    write_backup(folder / "backup.zip")


if __name__ == "__main__":
    target = FOLDER / str(len(MIGRATIONS))
    if target.exists():
        sys.exit(f"{target} exists. Add a migration first.")
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TABLEKEEPER_HOME"] = scratch
        save(target)
