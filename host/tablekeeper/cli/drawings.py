"""Saves a picture with a verdict drawn on it. A comment in the file tells it from a photograph."""

import io
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from tablekeeper.core.outputs import OutputKind, write_output

_COMMENT = "Drawn by tablekeeper room check"
_DRAWING = OutputKind(lambda data: _COMMENT.encode() in data[:200])


def save_drawing(path: Path, blue_green_red: NDArray[Any]) -> None:
    picture = Image.fromarray(blue_green_red[:, :, ::-1])
    encoded = io.BytesIO()
    if path.suffix.lower() == ".png":
        text_chunks = PngInfo()
        text_chunks.add_text("Comment", _COMMENT)
        picture.save(encoded, "PNG", pnginfo=text_chunks, compress_level=1)
    else:
        picture.save(encoded, "JPEG", comment=_COMMENT, quality=95)
    write_output(path, encoded.getvalue(), _DRAWING)
