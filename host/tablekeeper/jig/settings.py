"""The [jig] section of the settings."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tablekeeper.core.errors import InputError
from tablekeeper.core.validation import BrokenRule
from tablekeeper.devices.nfc.uid import parse_uid
from tablekeeper.devices.pins import JIG_GPIO

FIXTURE_HEIGHTS_MM = (0, 5, 10, 15, 20, 25)

Gpio = Annotated[int, Field(ge=0, le=27)]


class JigSettings(BaseModel):
    """`enabled` says that the start button and the lamps are wired. The jig also works without them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    enabled: bool = False
    start_gpio: Gpio = JIG_GPIO["start"]
    pass_gpio: Gpio = JIG_GPIO["pass"]
    fail_gpio: Gpio = JIG_GPIO["fail"]
    reference_uid: str | None = None
    heights_mm: tuple[Annotated[int, Field(ge=0, le=100)], ...] = Field(
        default=FIXTURE_HEIGHTS_MM, min_length=1, max_length=12
    )

    @field_validator("reference_uid")
    @classmethod
    def _one_spelling(cls, uid: str | None) -> str | None:
        try:
            return None if uid is None else parse_uid(uid)
        except InputError as error:
            raise BrokenRule(error.text) from error

    @field_validator("heights_mm")
    @classmethod
    def _lowest_first(cls, heights_mm: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(heights_mm)))
