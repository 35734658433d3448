"""Matches: the log, its replay, its storage and its transcripts.

A match is a header and a log of events. `parsing` checks both, `match` replays them, and `store` keeps them
in the `database`, with the latest result beside the log so that lists need no replay. `players` ties each
seat to a person, and `results` notes what a match adds to the figures. Everything else here is read from
those: the `history`, a `season` and its `figures`, reports, exports and backups.

It has no thread of its own. Any thread or process may read at any time, and writers take turns. A match that
is on a table is added to only by that table's loop.
"""
