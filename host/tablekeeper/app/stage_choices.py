"""What a table's screen lets its stage show beyond the public page.

Anyone who reaches the port may open the stage, so each is a grant of access, and is stored like one: it stays
on this machine, and ends when the codes are reset.
"""

import json
from collections.abc import Collection
from typing import Literal, get_args

from tablekeeper.app.access import Access

Extra = Literal["camera", "results", "code"]


def shown_on_stage(access: Access, table: str) -> frozenset[Extra]:
    return frozenset(extra for extra in get_args(Extra) if _secret(table, extra) in access.stored)


def show_on_stage(access: Access, table: str, extras: Collection[Extra]) -> None:
    with access.changing() as connection:
        for extra in get_args(Extra):
            connection.execute("DELETE FROM secrets WHERE name = ?", (_secret(table, extra),))
            if extra in extras:
                connection.execute("INSERT INTO secrets VALUES (?, '')", (_secret(table, extra),))


def _secret(table: str, extra: Extra) -> str:
    return f"stage {extra} {json.dumps(table)}"
