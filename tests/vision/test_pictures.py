import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from tablekeeper.core.errors import InputError
from tablekeeper.vision import decode_picture, read_picture

RGB = np.zeros((300, 400, 3), np.uint8)
RGB[:100, :200] = (200, 40, 40)


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def png_claiming(width, height):
    data = saved(Image.fromarray(RGB), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("RGB", "JPEG"), ("CMYK", "JPEG"), ("RGBA", "PNG"), ("P", "PNG"), ("RGB", "WEBP"), ("RGB", "TIFF")],
)
def test_every_format_gives_the_same_colours(mode, kind):
    image = Image.fromarray(RGB)
    picture = decode_picture(saved(image.quantize() if mode == "P" else image.convert(mode), kind))
    assert np.abs(picture[..., ::-1].astype(int) - RGB).mean() < 2


@pytest.mark.parametrize(
    "values", [np.full((300, 400), 100, np.uint8), np.full((300, 400), 25700, np.uint16)]
)
def test_grey_keeps_its_brightness_at_any_depth(values):
    assert decode_picture(saved(Image.fromarray(values), "PNG"))[0, 0].tolist() == [100, 100, 100]


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_turned_upright_by_its_exif_tag(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    path = tmp_path / "部屋の写真.jpg"
    path.write_bytes(saved(Image.fromarray(RGB), kind, exif=exif))
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(path.read_bytes()))))
    assert np.array_equal(read_picture(path)[..., ::-1], upright)


def test_an_odd_exif_field_does_not_spoil_a_sound_picture():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (35.0, 1.0, 2.0)
    sound = saved(Image.fromarray(np.rot90(RGB)), "JPEG", exif=exif)
    # Some cameras write a southern latitude as a signed, negative number.
    signed = sound.replace(struct.pack(">HHI", 2, 5, 3), struct.pack(">HHI", 2, 10, 3))
    odd = signed.replace(struct.pack(">ii", 35, 1), struct.pack(">ii", -35, 1))
    assert sound != signed != odd
    assert np.abs(decode_picture(odd)[..., ::-1].astype(int) - RGB).mean() < 2


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (saved(Image.fromarray(RGB), "JPEG")[:-400], "cut short"),
        (saved(Image.fromarray(RGB), "PNG")[:-200], "cut short"),
        (b"", "not a JPEG"),
        (b"\x00\x00\x00\x18ftypheic" + bytes(100), "not a JPEG"),
        (png_claiming(9000, 9000), "more than 26 megapixels"),
        (png_claiming(100_000, 100_000), "more than 26 megapixels"),
        (saved(Image.fromarray(RGB[:30, :40]), "PNG"), "only 40 × 30"),
    ],
    ids=["cut JPEG", "cut PNG", "empty", "HEIC", "large", "absurd", "tiny"],
)
def test_a_useless_file_is_refused_with_the_cause(data, reason):
    with pytest.raises(InputError, match=f"^photo.jpg .*{reason}"):
        decode_picture(data, source="photo.jpg")
