"""Matches: the log, its replay, its storage and its transcripts."""
