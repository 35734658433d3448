"""Every part, by its file's name, lying the way that it prints without supports."""

from manifold3d import Manifold

from hardware.parts import clips, furniture, guides, jig, seat_mat
from hardware.parts.camera import Mount
from hardware.parts.pad import Pad
from hardware.parts.sizes import Sizes
from hardware.parts.solids import on_the_bed

FACE_DOWN = (180, 0, 0)


def printable_parts(sizes: Sizes) -> dict[str, Manifold]:
    pad = Pad(sizes)
    mount = Mount(sizes)
    return {
        "fit-gauge": on_the_bed(guides.fit_gauge(sizes)),
        "pad-lid": on_the_bed(pad.lid(), FACE_DOWN),
        "pad-tray": on_the_bed(pad.tray()),
        "seat-mat": on_the_bed(seat_mat.mat(sizes), FACE_DOWN),
        "sticker-guide": on_the_bed(guides.sticker_guide(sizes)),
        "jig-fixture": on_the_bed(jig.fixture(sizes), (0, 90, 0)),
        "jig-controls": on_the_bed(jig.controls(sizes), FACE_DOWN),
        "strip-edge-clip": on_the_bed(clips.edge_clip(sizes)),
        "strip-stand": on_the_bed(clips.stand(sizes)),
        "camera-foot": on_the_bed(mount.foot()),
        "camera-elbow": on_the_bed(mount.elbow()),
        "camera-head-webcam": on_the_bed(mount.webcam_head(), (90, 0, 0)),
        "camera-head-pi": on_the_bed(mount.pi_camera_head(), (-90, 0, 0)),
        "camera-head-phone": on_the_bed(mount.phone_head(), (-90, 0, 0)),
        **{f"furniture-{name}": on_the_bed(piece()) for name, piece in furniture.PIECES.items()},
        "stick": on_the_bed(furniture.stick()),
    }
