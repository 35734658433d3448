"""Tells the uploader of a file which encoding was taken, on the page that follows the upload."""

from fastapi import Request

from tablekeeper.core.files import LEGACY_ENCODINGS, Decoded, encoding_notice
from tablekeeper.core.words import Text


def with_encoding(address: str, decoded: Decoded) -> str:
    """The address has a query already."""
    return f"{address}&encoding={decoded.encoding}" if decoded.encoding else address


def notice_in(request: Request) -> Text | None:
    encoding = request.query_params.get("encoding", "")
    return encoding_notice(Text("The file"), encoding) if encoding in LEGACY_ENCODINGS.values() else None
