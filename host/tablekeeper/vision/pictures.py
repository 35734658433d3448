"""Pictures as people bring them: any common format, grey or colour, turned by EXIF, large."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from tablekeeper.core.errors import InputError
from tablekeeper.core.files import MEGABYTE, read_bytes
from tablekeeper.core.words import Text
from tablekeeper.vision.arrays import Picture

LIMIT_BYTES = 64 * MEGABYTE
LIMIT_MEGAPIXELS = 26
SHORTEST_SIDE_PX = 120
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
_STRIP_ROWS = 256


def read_picture(path: Path) -> Picture:
    """The picture in a file, upright, as a BGR array. Raises InputError if it cannot be used."""
    return decode_picture(read_bytes(Path(path), LIMIT_BYTES), source=path)


def decode_picture(data: bytes, source: object = None) -> Picture:
    """The picture in a file's bytes, upright, as a BGR array. `source` names it in an InputError."""
    source = source or Text("The picture")
    try:
        with warnings.catch_warnings():
            # Pillow warns of odd EXIF data, which is harmless, and of sizes, which are checked here.
            warnings.simplefilter("ignore")
            with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
                _check_size(image.size, source)
                picture = _as_array(image)
                orientation = image.getexif().get(ExifTags.Base.Orientation)
                image.close()
                return _upright(picture, orientation)
    except Image.DecompressionBombError as error:
        raise _too_large(source) from error
    except UnidentifiedImageError as error:
        raise InputError(
            Text("{source} is not a JPEG, PNG, WebP, BMP or TIFF picture. Save it as JPEG.", source=source)
        ) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(
            Text("{source} is cut short or damaged. Copy it or take it again.", source=source)
        ) from error


def encode_picture(picture: Picture, suffix: str = ".jpg") -> bytes:
    """The bytes of a picture file of the kind that `suffix` names."""
    quality = [cv2.IMWRITE_JPEG_QUALITY, 95] if suffix in (".jpg", ".jpeg") else []
    return cv2.imencode(suffix, picture, quality)[1].tobytes()


def is_grey(picture: Picture) -> bool:
    return float(np.ptp(picture[::16, ::16], axis=2).mean()) < 1


def without_colour(picture: Picture) -> Picture:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def _upright(picture: Picture, orientation: object) -> Picture:
    """Pillow's `exif_transpose` also writes the EXIF data again, and fails on any odd field in it."""
    if orientation in (5, 6, 7, 8):
        picture = cv2.transpose(picture)
    for flip, orientations in ((1, (2, 3, 6, 7)), (0, (3, 4, 7, 8))):
        if orientation in orientations:
            cv2.flip(picture, flip, picture)
    return picture


def _as_array(image: Image.Image) -> Picture:
    """Converts strip by strip, since whole copies of a large picture would fill a small computer."""
    # A TIFF is turned upright as it loads, which may swap its sides.
    image.load()
    picture = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _STRIP_ROWS):
        strip = image.crop((0, top, image.width, min(top + _STRIP_ROWS, image.height)))
        if strip.mode.startswith("I"):
            # Pillow would clip 16-bit grey instead of scaling it.
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        picture[top : top + _STRIP_ROWS] = cv2.cvtColor(np.asarray(strip.convert("RGB")), cv2.COLOR_RGB2BGR)
    return picture


def _check_size(size: tuple[int, int], source: object) -> None:
    if size[0] * size[1] > LIMIT_MEGAPIXELS * 1_000_000:
        raise _too_large(source)
    if min(size) < SHORTEST_SIDE_PX:
        raise InputError(
            Text(
                "{source} has only {width} × {height} pixels. Use a picture of 640 × 480 or more.",
                source=source,
                width=size[0],
                height=size[1],
            )
        )


def _too_large(source: object) -> InputError:
    return InputError(
        Text(
            "{source} has more than {limit} megapixels. Save it at a smaller size.",
            source=source,
            limit=LIMIT_MEGAPIXELS,
        )
    )
