"""What a tag and a pad must achieve. calibration/jig-limits.toml spells out these defaults."""

import unicodedata
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tablekeeper.core import files
from tablekeeper.core.errors import InputError
from tablekeeper.core.toml import parse_toml
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    format: Literal[1] = 1
    read_rate_at_least: float = Field(default=0.8, ge=0.5, le=0.95)
    read_time_ms_at_most: float = Field(default=100, ge=1)
    gain_margin_db_at_least: int = Field(default=0, ge=0, le=30)
    reach_mm_at_least: int = Field(default=5, ge=0)
    lot_size: int = Field(default=10, ge=2)
    lot_failure_rate_at_most: float = Field(default=0.1, ge=0, le=1)
    bus_errors_at_most: int = Field(default=0, ge=0)
    false_reads_at_most: int = Field(default=0, ge=0)
    stacked_cards_at_least: int = Field(default=1, ge=1, le=5)
    cross_reads_at_most: int = Field(default=0, ge=0)


def read_limits(path: Path) -> Limits:
    # Limits are only numbers, so full-width digits and pasted spaces can safely be made plain.
    text = unicodedata.normalize("NFKC", files.read_text(path, files.MEGABYTE // 10))
    try:
        return Limits.model_validate(parse_toml(text, path))
    except ValidationError as error:
        raise InputError(Text("{source}: {problem}", source=path, problem=explain(error))) from error
