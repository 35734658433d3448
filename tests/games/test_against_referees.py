"""Random transcripts, full of illegal moves and undos, replay as a separate reading of the rules says."""

import json
import random

import pytest

from tablekeeper.records.transcript import parse_transcript, replay
from tests.support.referees.packen_wirs import PackenWirsReferee
from tests.support.referees.xactika import XactikaReferee

UNDO = {"do": "undo"}
MOST_LINES = 600
LINES_AFTER_THE_END = 8


def next_event(referee, draw):
    if draw.random() < 0.06:
        return UNDO
    wants_legal = draw.random() < 0.6 and not referee.finished
    while True:
        event = referee.any_event(draw)
        if not wants_legal or referee.after(event):
            return event


def random_transcript(game, referee, draw):
    """The lines, the numbers of the illegal ones, and the result."""
    players = [f"P{seat}" for seat in range(referee.seats)]
    lines = [{"format": 1, "game": game, "players": players, "options": referee.options()}]
    standing = [referee]
    illegal = []
    late_lines = 0
    while len(lines) < MOST_LINES and late_lines < LINES_AFTER_THE_END:
        late_lines += standing[-1].finished
        lines.append(event := next_event(standing[-1], draw))
        if event == UNDO and len(standing) > 1:
            standing.pop()
        elif event != UNDO and (changed := standing[-1].after(event)):
            standing.append(changed)
        else:
            illegal.append(len(lines))
    return lines, illegal, standing[-1].result()


@pytest.mark.parametrize(
    ("game", "referee", "matches"), [("xactika", XactikaReferee, 24), ("packen-wirs", PackenWirsReferee, 80)]
)
def test_replay_agrees_with_the_referee(game, referee, matches):
    finished = 0
    for seed in range(matches):
        draw = random.Random(seed)
        lines, illegal, expected = random_transcript(game, referee(draw), draw)
        match, refused = replay(parse_transcript("\n".join(map(json.dumps, lines)), source=seed))
        result = json.loads(json.dumps(match.result()))
        assert list(refused) == illegal, f"seed {seed}"
        assert {name: result[name] for name in expected} == expected, f"seed {seed}"
        finished += expected["finished"]
    assert finished > matches / 2
