"""What a person at the virtual table may do in the bench's room."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tablekeeper.bench.room import BenchRoom, CarpetPlace, Fault, Place

# Of the picture's width or height. A drag may end outside it.
Share = Annotated[float, Field(ge=-1, le=2)]


class Rearrangement(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    piece: str | None = None
    place: Place = "spot"
    drag: tuple[tuple[Share, Share], tuple[Share, Share]] | None = None
    carpet: CarpetPlace | None = None
    hand: bool | None = None
    fault: Fault | None = None
    # A picture of a lesson, by its name, or "all" for every piece on its spot.
    pose: str | None = Field(default=None, pattern=r"^(all|empty|carpet|.+/(spot|open|(standing|lying)-\d))$")

    def make_in(self, room: BenchRoom) -> None:
        if self.piece:
            room.put(self.piece, self.place)
        if self.drag:
            room.drag(*self.drag)
        if self.carpet:
            room.lay_carpet(self.carpet)
        if self.hand is not None:
            room.reach_in(self.hand)
        if self.pose == "all":
            room.tidy(room.scene.names)
        elif self.pose:
            room.pose_for(self.pose)
        room.fault = self.fault or room.fault
