"""The on-screen bag of coins and trouser buttons."""

from random import Random

from tablekeeper.games.chance import ChancePart
from tablekeeper.games.packen_wirs import rules
from tablekeeper.games.packen_wirs.events import Bonus
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.values import Event


class _Bag:
    def draw(self, state: State, times: int, chance: Random) -> Event:
        """The bag is full at each bonus, and nothing goes back between its draws."""
        # Where the floor is known, so is the number of draws.
        draws = state.delivery.draws if state.delivery and state.delivery.floor else times
        rules.apply(state, Bonus(coins=0, bag_draws=draws))
        bag = [1] * state.options.bag_coins + [0] * state.options.bag_buttons
        return Bonus(coins=sum(chance.sample(bag, min(draws, len(bag)))), bag_draws=draws)


CHANCE: ChancePart = _Bag()
