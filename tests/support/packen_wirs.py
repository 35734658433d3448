"""Events as transcripts spell them, a small house, and a match that can be driven by any input."""

from tablekeeper.games import all_games
from tablekeeper.games.values import Card, Press, Refusal
from tablekeeper.records import parsing
from tablekeeper.records.match import Match

GAME = all_games()["packen-wirs"]
NAMES = ("Aki", "Björn", "千夏", "Dara", "Emi")
MOVERS = ("red", "blue", "green")
BUTTONS = ("ball", "cube", "cone", "star", "up", "down", "ok")
REST, RING, PASS, UNDO = ({"do": name} for name in ("rest", "ring", "pass", "undo"))


def edition(spaces=(2, 5, 9, 12), draws=(0, 0, 2, 3), pays=(2, 3, 3, 5, 8)):
    """Its cards are a, b, c and so on."""
    return {
        "name": "Small house",
        "floors": [
            {"resident": f"Flat {number}", "space": space, "bonus_draws": bonus}
            for number, (space, bonus) in enumerate(zip(spaces, draws, strict=True), 1)
        ],
        "furniture": [
            {"card": card, "pay": pay, "pieces": [f"piece-{card}"]}
            for card, pay in zip("abcdefghijklmnop", pays, strict=False)
        ],
    }


def header(seats=3, **options):
    players = list(NAMES[:seats])
    return {"format": 1, "game": GAME.name, "players": players, "options": {"edition": edition(), **options}}


def load(mover, card):
    return {"do": "load", "mover": mover, "card": card}


def chip(mover, floor):
    return {"do": "chip", "mover": mover, "floor": floor}


def move(mover, steps):
    return {"do": "move", "mover": mover, "steps": steps}


def lift(mover, floor):
    return {"do": "lift", "mover": mover, "floor": floor}


def show(floor):
    return {"do": "ring", "chip": floor}


def helper(seat):
    return {"do": "helper", "seat": seat}


def deliver(ok=True):
    return {"do": "deliver", "ok": ok}


def bonus(coins):
    return {"do": "bonus", "coins": coins}


LOADS = (load("red", "a"), load("blue", "b"), load("green", "c"))


class Play:
    def __init__(self, *events, seats=3, **options):
        self.match = Match.begin(parsing.parse_header(header(seats, **options)))
        self.pending = GAME.idle
        self.refusal = None
        self.send(*events)

    @property
    def state(self):
        return self.match.state

    @property
    def scores(self):
        return list(self.match.outcome.scores)

    @property
    def spaces(self):
        return list(self.match.outcome.details["movers"].values())

    def view(self, seat=None):
        return GAME.view(self.state, self.pending, seat)

    def send(self, *events):
        for event in events:
            self.match = self.match.after(parsing.parse_event(GAME, event))
        return self

    def refuses(self, event):
        """The refusal's code, or `None` if the event would be accepted."""
        try:
            self.match.after(parsing.parse_event(GAME, event))
        except Refusal as refusal:
            return refusal.code
        return None

    def sense(self, *inputs):
        """Buttons and tags go by their names. Returns the events that they made."""
        made = []
        for sensed in inputs:
            if isinstance(sensed, str):
                sensed = Press(sensed) if sensed in BUTTONS else Card(sensed)
            reaction = GAME.react(self.state, self.pending, sensed)
            for event in reaction.events:
                self.match = self.match.after(event)
            self.pending = reaction.pending
            self.refusal = reaction.refusal and reaction.refusal.code
            made += map(parsing.event_as_json, reaction.events)
        return made


def random_edition(chance):
    floors = chance.randint(2, 7)
    spaces = [chance.randint(0, 3)]
    while len(spaces) < floors:
        spaces.append(spaces[-1] + chance.randint(1, 6))
    draws = [chance.choice((0, 0, 1, 3, 6)) for _ in spaces]
    return edition(spaces, draws, [chance.randint(0, 8) for _ in range(chance.randint(2, 7))])


def random_options(chance):
    return {
        "edition": random_edition(chance),
        "lift_spoils": chance.choice(("load", "turn")),
        "show_doors": chance.random() < 0.5,
        "referee_only": chance.random() < 0.15,
    }
