"""The sizes of what the parts hold. `python -m hardware --set NAME=VALUE --out FOLDER` changes them."""

from pydantic import BaseModel, ConfigDict, Field


class Sizes(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    # Added to the width of every hole and slot, since printers make them small.
    clearance_mm: float = Field(default=0.4, ge=0.1, le=1)
    button_mm: float = Field(default=12, ge=7, le=16)
    buzzer_mm: float = Field(default=13, ge=9, le=18)
    lamp_mm: float = Field(default=5, ge=3, le=10)
    ring_outer_mm: float = Field(default=66, ge=60, le=120)
    ring_inner_mm: float = Field(default=52, ge=45, le=110)
    strip_width_mm: float = Field(default=10, ge=8, le=14)
    board_thickness_mm: float = Field(default=2, ge=0.5, le=6)
    sleeve_width_mm: float = Field(default=66, ge=45, le=80)
    sleeve_length_mm: float = Field(default=91, ge=65, le=125)
    sticker_mm: float = Field(default=25, ge=10, le=35)
    pn532_width_mm: float = Field(default=40.5, ge=30, le=50)
    pn532_length_mm: float = Field(default=43, ge=30, le=60)
    tube_mm: float = Field(default=20, ge=15, le=30)
    room_width_mm: float = Field(default=300, ge=150, le=400)
    room_depth_mm: float = Field(default=220, ge=150, le=400)

    @property
    def button_head_mm(self) -> float:
        """Across the button's rim, or its nut's corners."""
        return self.button_mm + 6

    @property
    def insert_mm(self) -> tuple[float, float]:
        """The paper that carries the sticker, behind the card."""
        return self.sleeve_width_mm - 5, self.sleeve_length_mm - 5


RC522_LENGTH_MM = 60
RC522_WIDTH_MM = 40
RC522_HOLE_MM = 3.2
# From the middle of the board's antenna end, towards the pins and across.
RC522_HOLES_MM = ((6, -12.5), (6, 12.5), (43, -17), (43, 17))
RC522_ANTENNA_MIDDLE_MM = 20

PI_CAMERA_HOLES_MM = (21, 12.5)
PI_CAMERA_SCREW_MM = 2
TRIPOD_SCREW_MM = 6.35
