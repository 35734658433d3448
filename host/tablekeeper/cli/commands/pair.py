"""`tablekeeper pair`."""

import re
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import segno
import typer

from tablekeeper.app.access import Access
from tablekeeper.app.addresses import DEFAULT_PORT, lan_url
from tablekeeper.cli.console import tell
from tablekeeper.cli.pairing_card import CARD, WiFi, pairing_card
from tablekeeper.core import files
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.errors import InputError
from tablekeeper.core.outputs import earlier_output, write_output
from tablekeeper.core.words import Text
from tablekeeper.records.database import Database, database_path

_PASSWORD_LIMIT_BYTES = 1000

app = typer.Typer()


@app.command()
def pair(
    address: Annotated[
        str | None, typer.Option(help="The table's address. By default, as found now.")
    ] = None,
    card: Annotated[Path | None, typer.Option(help="Write a printable card to this PDF file.")] = None,
    wifi: Annotated[str | None, typer.Option(help="The name of the Wi-Fi, for the card.")] = None,
    wifi_password_file: Annotated[Path | None, typer.Option(help="A file that holds its password.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="First unpair every screen and phone.")] = False,
) -> None:
    """Show the link that makes a tablet the table's screen.

    Example: tablekeeper pair --card pairing.pdf
    """
    base = (address or lan_url(DEFAULT_PORT)).rstrip("/")
    if not re.fullmatch(r"https?://[\w.:\[\]-]{1,100}", base, re.ASCII):
        raise InputError(Text("--address must look like http://192.168.1.20:8000."))
    network = _wifi(wifi, wifi_password_file)
    if card:
        # Before a reset, which cannot be taken back.
        earlier_output(card, CARD)
    with closing(Database(database_path())) as database:
        access = Access(database, SystemClock())
        if reset:
            access.reset()
        # A card must not outlive its key.
        access.ensure_key()
        code = access.pairing.code()
    link = f"{base}/pair/{code}"
    if card:
        write_output(card, pairing_card(base, code, network), CARD)
        tell(Text("Wrote {path}. Keep it as you would a key.", path=card))
        return
    segno.make(link, micro=False).terminal(out=sys.stderr, compact=True)
    tell(
        Text(
            "Open this link on the tablet while the server lets phones in. The code is {code}.",
            code=code,
        )
    )
    print(link)


def _wifi(name: str | None, password_file: Path | None) -> WiFi | None:
    password = files.read_text(password_file, _PASSWORD_LIMIT_BYTES).strip("\n") if password_file else None
    name_bytes = (name or "").encode(errors="replace")
    is_usable = len(name_bytes) <= 32 and name_bytes.decode() == (name or "")
    if (password and not name) or not is_usable or len(password or "") > 64:
        raise InputError(Text("Give --wifi a name of up to 32 bytes, and a password of up to 64 characters."))
    return WiFi(name, password) if name else None
