"""Request bodies. A route that takes a file sets a `max_body_size` of its own."""

from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, model_validator
from starlette.requests import ClientDisconnect

from tablekeeper.core.words import Text
from tablekeeper.editions import document
from tablekeeper.records.parsing import parse_json, refuse_deep_nesting
from tablekeeper.web.failures import Failure

JSON_LIMIT_BYTES = 100_000
# For a body that holds a whole edition. JSON may take three times the bytes of the edition's file.
EDITION_LIMIT_BYTES = 3 * document.LIMIT_BYTES + JSON_LIMIT_BYTES


class Form(BaseModel):
    """What a page's script sends, as a route's typed body."""

    # Measuring a string also refuses half a character, which no file or page could hold.
    model_config = ConfigDict(frozen=True, extra="forbid", str_max_length=JSON_LIMIT_BYTES)

    @model_validator(mode="before")
    @classmethod
    def _shallow(cls, fields: object) -> object:
        refuse_deep_nesting(fields)
        return fields


async def raw_body(request: Request) -> bytes:
    try:
        return await request.body()
    except ClientDisconnect as error:
        raise Failure(400, "cut_short", Text("The request was cut short. Send it again.")) from error


async def json_fields(request: Request) -> dict[str, Any]:
    """For headers and events. As in a transcript, whatever the content type says."""
    return parse_json(await raw_body(request))


Upload = Annotated[bytes, Depends(raw_body)]
Fields = Annotated[dict[str, Any], Depends(json_fields)]
