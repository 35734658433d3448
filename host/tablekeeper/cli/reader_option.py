"""`--reader`, apart from the readers themselves, which `serve` may never load."""

from typing import Annotated

import typer

ReaderOption = Annotated[
    str | None,
    typer.Option(
        "--reader",
        metavar="READER",
        help="rc522:0.0, pn532:PORT, pcsc, pcsc:NAME, acr122u, mfrc522:0.0, phone or bench. "
        "By default, the one in the settings.",
    ),
]
