"""The entrance and the flats, for laying out the lights."""

from tablekeeper.core.words import Text
from tablekeeper.games.landmarks import LandmarksPart
from tablekeeper.games.packen_wirs.edition import Edition


class _Landmarks:
    def spaces(self, edition: Edition) -> dict[int, Text]:
        floors = {
            floor.space: Text("floor {number}", number=number)
            for number, floor in enumerate(edition.floors, 1)
        }
        return {0: Text("the entrance"), **floors}


LANDMARKS: LandmarksPart = _Landmarks()
