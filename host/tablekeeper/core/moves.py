"""Moves several files as one step: all of them, or none, also after a kill or a power cut.

A journal in the folder lists the moves that have begun. Removing it commits them. Whoever finds one
takes those moves back.
"""

import json
import os
import shutil
from pathlib import Path

from tablekeeper.core import files

FORMAT = 1
JOURNAL = "unfinished-moves.json"

Move = tuple[Path, Path]


def move_all(folder: Path, moves: list[Move]) -> None:
    """No target may exist when its turn comes. The caller holds the folder's lock."""
    try:
        for count, (source, target) in enumerate(moves, 1):
            _note(folder, moves[:count])
            _move(source, target)
        (folder / JOURNAL).unlink(missing_ok=True)
    finally:
        take_back(folder)


def take_back(folder: Path) -> bool:
    """Whether there was anything to take back. It may itself be cut short, and run again."""
    if not (folder / JOURNAL).exists():
        files.flush_folder(folder)
        return False
    noted = json.loads((folder / JOURNAL).read_bytes())["moves"]
    moves = [(folder / source, folder / target) for source, target in noted]
    while moves:
        source, target = moves.pop()
        if not os.path.lexists(source):
            _move(target, source)
        elif target.is_file():
            # Between two file systems a move is a copy, and this one had yet to remove the original.
            target.unlink()
        _note(folder, moves)
    (folder / JOURNAL).unlink()
    return True


def _note(folder: Path, moves: list[Move]) -> None:
    # Relative, so that a card that is read in another machine still mends itself and nothing else.
    top = folder.absolute()
    paths = [[str(_within(top, path.absolute())) for path in move] for move in moves]
    files.write_atomically(folder / JOURNAL, json.dumps({"format": FORMAT, "moves": paths}).encode())


def _within(top: Path, path: Path) -> Path:
    return path.relative_to(top) if path.is_relative_to(top) else path


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Not rename(): the settings may be on another file system.
    shutil.move(source, target, copy_function=_copy_whole)
    files.flush_folder(target.parent)
    files.flush_folder(source.parent)


def _copy_whole(source: str, target: str) -> None:
    files.write_atomically(Path(target), Path(source).read_bytes())
