"""The [reader] section of the settings."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tablekeeper.core.validation import BrokenRule
from tablekeeper.core.words import Text
from tablekeeper.devices.pins import SPI_GPIO

GainDb = Literal[18, 23, 33, 38, 43, 48]
GAINS_DB: tuple[GainDb, ...] = get_args(GainDb)


class ReaderSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    device: str | None = None
    gain_db: GainDb = 33
    spi_hz: int = Field(default=1_000_000, ge=100_000, le=10_000_000)
    # Where RST is wired to a pin in place of 3.3 V.
    reset_gpio: int | None = Field(default=None, ge=2, le=27)

    @field_validator("reset_gpio")
    @classmethod
    def _off_the_bus(cls, gpio: int | None) -> int | None:
        if gpio in SPI_GPIO.values():
            raise BrokenRule(
                Text(
                    "{name} is on GPIO {gpio}, but the card reader's SPI bus takes GPIO {taken}. "
                    "Choose another pin.",
                    name="RST",
                    gpio=gpio,
                    taken=sorted(SPI_GPIO.values()),
                )
            )
        return gpio
