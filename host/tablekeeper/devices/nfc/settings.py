"""The settings of the pad, [reader], and of the seats' readers, [[readers]]."""

from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, RootModel, field_validator, model_validator

from tablekeeper.core.validation import BrokenRule
from tablekeeper.core.words import Text
from tablekeeper.devices.pins import SPI_GPIO

GainDb = Literal[18, 23, 33, 38, 43, 48]
GAINS_DB: tuple[GainDb, ...] = get_args(GainDb)
MOST_SEATS = 10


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


class SeatReaderSettings(ReaderSettings):
    """Seats count from 0, in the order of the match's players."""

    device: str = Field(min_length=1)
    seat: int = Field(ge=0, le=MOST_SEATS - 1, strict=True)


class SeatReaders(RootModel[tuple[SeatReaderSettings, ...]]):
    model_config = ConfigDict(frozen=True)

    root: tuple[SeatReaderSettings, ...] = ()

    @property
    def by_seat(self) -> dict[int, SeatReaderSettings]:
        return {reader.seat: reader for reader in sorted(self.root, key=lambda reader: reader.seat)}

    @model_validator(mode="after")
    def _one_a_seat(self) -> Self:
        seats = [reader.seat for reader in self.root]
        for seat in seats:
            if seats.count(seat) > 1:
                raise BrokenRule(Text("seat = {seat} stands twice. Give each seat one reader.", seat=seat))
        return self
