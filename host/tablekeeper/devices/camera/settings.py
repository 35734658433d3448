"""The [camera] section of the settings."""

from pydantic import BaseModel, ConfigDict, Field


class CameraSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    # "usb:0", "pi", "phone", or the path of a video file.
    device: str | None = Field(default=None, min_length=1, max_length=1000, pattern=r"^[^\x00-\x1f]*$")
    # The profile is rooms/ROOM.profile in the data folder.
    room: str = Field(
        default="room", max_length=60, pattern=r'^[^./\\:*?"<>|\x00-\x1f][^/\\:*?"<>|\x00-\x1f]*$'
    )
    width_px: int = Field(default=1280, ge=320, le=2048)
    height_px: int = Field(default=960, ge=240, le=2048)
    # From the lens to the box's floor. The Pi camera's focus is fixed there.
    focus_mm: float = Field(default=450, ge=100, le=3000)
    countdown_s: int = Field(default=3, ge=2, le=30)
    piece_mm: float = Field(default=8, ge=1, le=50)
    piece_deg: float = Field(default=20, ge=1, le=180)
    carpet_mm: float = Field(default=10, ge=1, le=100)
    carpet_deg: float = Field(default=15, ge=1, le=180)
