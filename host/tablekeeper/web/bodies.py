"""Request bodies, read within a limit."""

from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.requests import ClientDisconnect

from tablekeeper.core.words import Text
from tablekeeper.records.parsing import parse_json
from tablekeeper.web.failures import Failure

JSON_LIMIT_BYTES = 100_000


async def read_body(request: Request, limit_bytes: int) -> bytes:
    too_large = Failure(
        413, "too_large", Text("That is over the limit of {limit:,} bytes. Send less.", limit=limit_bytes)
    )
    if int(request.headers.get("content-length", 0)) > limit_bytes:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit_bytes:
                raise too_large
    except ClientDisconnect as error:
        raise Failure(400, "cut_short", Text("The request was cut short. Send it again.")) from error
    return bytes(body)


def uploaded(limit_bytes: int) -> Any:
    """A dependency that gives a plain `def` route its body."""

    async def read(request: Request) -> bytes:
        return await read_body(request, limit_bytes)

    return Depends(read)


async def json_fields(request: Request) -> dict[str, Any]:
    return parse_json(await read_body(request, JSON_LIMIT_BYTES))


Fields = Annotated[dict[str, Any], Depends(json_fields)]
