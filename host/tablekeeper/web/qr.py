"""QR codes for pages."""

from functools import lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from segno import QRCode


@lru_cache(maxsize=64)
def qr_svg(content: str) -> Markup:
    import segno

    return as_svg(segno.make(content, micro=False), css_class="qr")


def as_svg(code: "QRCode", css_class: str | None = None) -> Markup:
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=css_class, lineclass=None))
