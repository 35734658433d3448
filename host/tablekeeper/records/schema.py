"""The database's format. `PRAGMA user_version` counts the migrations that a file has had.

A released migration is never edited: add another.
"""

# "TblK", which tells our file from any other SQLite database.
APPLICATION_ID = 0x54626C4B

MIGRATIONS = (
    """
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uuid TEXT NOT NULL UNIQUE,
        header TEXT NOT NULL,
        started_at TEXT NOT NULL,
        -- The match with the highest number is the one on the table. An imported one has 0.
        seated INTEGER NOT NULL,
        -- Whether a simulated device supplied an event.
        bench INTEGER NOT NULL DEFAULT 0,
        -- The playing time that came with an imported transcript, whose entries have no times.
        imported_minutes INTEGER NOT NULL DEFAULT 0,
        -- The latest public result, so that a list of matches needs no replay.
        result TEXT NOT NULL
    );
    CREATE INDEX matches_by_seated ON matches (seated);
    CREATE TABLE entries (
        match_id INTEGER NOT NULL REFERENCES matches (id),
        seq INTEGER NOT NULL,
        event TEXT NOT NULL,
        source TEXT NOT NULL,
        at TEXT NOT NULL,
        PRIMARY KEY (match_id, seq)
    ) WITHOUT ROWID;
    CREATE TABLE pictures (
        match_id INTEGER NOT NULL REFERENCES matches (id),
        seq INTEGER NOT NULL,
        jpeg BLOB NOT NULL,
        PRIMARY KEY (match_id, seq)
    );
    -- Each finished real match's share of the players' figures.
    CREATE TABLE tallies (
        game TEXT NOT NULL,
        player_key TEXT NOT NULL,
        name TEXT NOT NULL,
        match_id INTEGER NOT NULL REFERENCES matches (id),
        seat INTEGER NOT NULL,
        player TEXT NOT NULL,
        hits INTEGER NOT NULL,
        tries INTEGER NOT NULL,
        PRIMARY KEY (match_id, seat, name)
    ) WITHOUT ROWID;
    -- The sums of the tallies, so that the figures take no longer to show as the years go by.
    CREATE TABLE totals (
        game TEXT NOT NULL,
        player_key TEXT NOT NULL,
        name TEXT NOT NULL,
        -- The latest spelling.
        player TEXT NOT NULL,
        hits INTEGER NOT NULL,
        tries INTEGER NOT NULL,
        PRIMARY KEY (game, player_key, name)
    ) WITHOUT ROWID;
    CREATE TRIGGER tally_added AFTER INSERT ON tallies BEGIN
        INSERT INTO totals VALUES (new.game, new.player_key, new.name, new.player, new.hits, new.tries)
        ON CONFLICT (game, player_key, name)
        DO UPDATE SET player = new.player, hits = hits + new.hits, tries = tries + new.tries;
    END;
    CREATE TRIGGER tally_removed AFTER DELETE ON tallies BEGIN
        UPDATE totals SET hits = hits - old.hits, tries = tries - old.tries
        WHERE (game, player_key, name) = (old.game, old.player_key, old.name);
    END;
    -- A tag with no game is one to ignore.
    CREATE TABLE tags (
        uid TEXT PRIMARY KEY,
        game TEXT,
        deck TEXT,
        card TEXT
    );
    -- Pairing and seat tokens. They belong to this machine, so a backup leaves them out.
    CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
    """
    -- The match that is on each table. Only that table's loop may add to it.
    CREATE TABLE tables (
        name TEXT PRIMARY KEY,
        match_id INTEGER NOT NULL REFERENCES matches (id)
    ) WITHOUT ROWID;
    CREATE UNIQUE INDEX tables_by_match ON tables (match_id);
    INSERT INTO tables SELECT 'main', id FROM matches WHERE seated > 0 ORDER BY seated DESC LIMIT 1;
    -- Input that is not yet an event. It holds only while its match has exactly `seq` entries.
    CREATE TABLE pending (
        match_id INTEGER PRIMARY KEY REFERENCES matches (id),
        seq INTEGER NOT NULL,
        input TEXT NOT NULL
    );
    DROP INDEX matches_by_seated;
    ALTER TABLE matches DROP COLUMN seated;
    """,
    """
    -- A table may be there before its first match.
    ALTER TABLE tables RENAME TO earlier_tables;
    CREATE TABLE tables (
        name TEXT NOT NULL UNIQUE,
        match_id INTEGER UNIQUE REFERENCES matches (id)
    );
    INSERT INTO tables SELECT * FROM earlier_tables;
    DROP TABLE earlier_tables;
    -- Seats were kept by name alone. They now belong to the match that is on the table.
    WITH seats AS (
        SELECT uuid, key AS seat, value AS player
        FROM tables JOIN matches ON matches.id = match_id,
            json_each(iif(json_valid(header), header, '{}'), '$.players')
        WHERE name = 'main'
    )
    INSERT OR IGNORE INTO secrets
    SELECT 'match ' || uuid || ' ' || seat, value FROM seats, secrets
    WHERE CASE WHEN name LIKE 'seat [%' AND json_valid(substr(name, 6)) THEN
        json_extract(substr(name, 6), '$[0]') = player
        AND json_extract(substr(name, 6), '$[1]') = (
            SELECT count(*) FROM seats AS earlier
            WHERE earlier.player = seats.player AND earlier.seat < seats.seat
        )
    END;
    """,
    """
    -- A removed match is left out of lists and figures, and can be brought back.
    ALTER TABLE matches ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
    -- These three follow from the log. While `game` is null, they and the match's results are yet to be made.
    ALTER TABLE matches ADD COLUMN game TEXT;
    ALTER TABLE matches ADD COLUMN progress TEXT;
    ALTER TABLE matches ADD COLUMN counts INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX matches_by_start ON matches (started_at);
    CREATE TABLE notes (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        match_id INTEGER NOT NULL REFERENCES matches (id),
        text TEXT NOT NULL
    );
    CREATE INDEX notes_by_match ON notes (match_id);
    -- A merge only points one record at another, and so can be undone at any time.
    CREATE TABLE players (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        -- Until someone chooses the name, it follows the latest way of typing it.
        is_named INTEGER NOT NULL DEFAULT 0,
        merged_into INTEGER REFERENCES players (id),
        -- The record at the end of the merges, which may be this one.
        person INTEGER REFERENCES players (id)
    );
    CREATE TABLE spellings (
        key TEXT NOT NULL UNIQUE,
        spelling TEXT NOT NULL,
        player_id INTEGER NOT NULL REFERENCES players (id)
    );
    -- Who sat in each real match. `rank` and `won` hold while the match counts.
    CREATE TABLE seats (
        match_id INTEGER NOT NULL REFERENCES matches (id),
        seat INTEGER NOT NULL,
        player_id INTEGER NOT NULL REFERENCES players (id),
        rank INTEGER NOT NULL DEFAULT 0,
        won INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (match_id, seat)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_player ON seats (player_id);
    DROP TRIGGER tally_added;
    DROP TRIGGER tally_removed;
    DROP TABLE totals;
    ALTER TABLE tallies RENAME TO earlier_tallies;
    -- The games' own figures, by seat, of each match that counts.
    CREATE TABLE tallies (
        match_id INTEGER NOT NULL REFERENCES matches (id),
        seat INTEGER NOT NULL,
        name TEXT NOT NULL,
        hits INTEGER NOT NULL,
        tries INTEGER NOT NULL,
        PRIMARY KEY (match_id, seat, name)
    ) WITHOUT ROWID;
    INSERT INTO tallies SELECT match_id, seat, name, hits, tries FROM earlier_tallies WHERE name != '';
    DROP TABLE earlier_tallies;
    -- What two seats tried together, once from each side.
    CREATE TABLE partners (
        match_id INTEGER NOT NULL REFERENCES matches (id),
        seat INTEGER NOT NULL,
        partner INTEGER NOT NULL,
        hits INTEGER NOT NULL,
        tries INTEGER NOT NULL,
        PRIMARY KEY (match_id, seat, partner)
    ) WITHOUT ROWID;
    -- Each change to the figures, with the start of the earliest match that it touched.
    CREATE TABLE revisions (number INTEGER PRIMARY KEY, since TEXT NOT NULL);
    """,
    """
    -- How the voice says a name, by the name's key.
    CREATE TABLE readings (key TEXT PRIMARY KEY, reading TEXT NOT NULL) WITHOUT ROWID;
    """,
)
