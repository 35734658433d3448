"""The camera referee: learns a room from pictures, and judges one picture of it.

lesson = Lesson(make_layout({"width_mm": 300, "depth_mm": 220, "corners_px": [...], "pieces": ["piano"]}))
lesson = lesson.with_picture("empty", empty).with_picture("piano/spot", spot)
verdict = Referee(teach(lesson)).judge(picture, ["piano"])

`locating` finds the box and redraws it from above. `scene` asks the detector what is new in it, and `carpet`
measures the carpet. `evidence` compares each thing with each taught piece, `finding` weighs that, and
`referee` applies the tolerances. Everything runs on the caller's thread, and nothing is remembered.
"""

from tablekeeper.vision.arrays import Outline, Picture, Point
from tablekeeper.vision.drawing import draw
from tablekeeper.vision.lesson import Layout, Lesson, make_layout, read_lesson
from tablekeeper.vision.pictures import decode_picture, encode_picture, read_picture
from tablekeeper.vision.profile import Profile
from tablekeeper.vision.profile_file import load_profile, save_profile
from tablekeeper.vision.referee import Referee
from tablekeeper.vision.teaching import BadPictureError, teach
from tablekeeper.vision.verdict import (
    CarpetState,
    CarpetVerdict,
    PieceState,
    PieceVerdict,
    Tolerances,
    Verdict,
    ViewState,
)

__all__ = [
    "BadPictureError",
    "CarpetState",
    "CarpetVerdict",
    "Layout",
    "Lesson",
    "Outline",
    "Picture",
    "PieceState",
    "PieceVerdict",
    "Point",
    "Profile",
    "Referee",
    "Tolerances",
    "Verdict",
    "ViewState",
    "decode_picture",
    "draw",
    "encode_picture",
    "load_profile",
    "make_layout",
    "read_lesson",
    "read_picture",
    "save_profile",
    "teach",
]
