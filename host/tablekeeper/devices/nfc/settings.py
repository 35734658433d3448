"""The [reader] section of the settings."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

GainDb = Literal[18, 23, 33, 38, 43, 48]
GAINS_DB: tuple[GainDb, ...] = get_args(GainDb)


class ReaderSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    device: str | None = None
    gain_db: GainDb = 33
    spi_hz: int = Field(default=1_000_000, ge=100_000, le=10_000_000)
