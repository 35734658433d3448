"""The [lights] section of the settings."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator

from tablekeeper.core.validation import BrokenRule
from tablekeeper.core.words import Text
from tablekeeper.devices.lights.layout import Layout
from tablekeeper_firmware.protocol import IDLE_MA_PER_LED, MAX_CURRENT_MA, MAX_LEDS

# Below this, over what dark LEDs draw, the markers would be too dim to see.
LEAST_SPARE_MA = 50


class LightSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    enabled: StrictBool = False
    port: Annotated[str, Field(min_length=1)] | None = None
    # A ring of 24 and a metre of strip.
    led_count: Annotated[StrictInt, Field(ge=1, le=MAX_LEDS)] = 84
    brightness: Annotated[float, Field(strict=True, ge=0.01, le=1)] = 0.3
    # With the Pico's own draw, this fits a USB port's 500 mA.
    current_limit_ma: Annotated[StrictInt, Field(le=MAX_CURRENT_MA)] = 400
    layout: Layout = Layout()

    @model_validator(mode="after")
    def _check(self) -> Self:
        last_led = max(self.layout.named_leds(), default=0)
        if last_led >= self.led_count:
            raise BrokenRule(
                Text(
                    "the layout uses LED {led}, but the LEDs are 0 to {last}. "
                    "Raise led_count, or correct [lights.layout].",
                    led=last_led,
                    last=self.led_count - 1,
                )
            )
        least_ma = self.led_count * IDLE_MA_PER_LED + LEAST_SPARE_MA
        if self.current_limit_ma < least_ma:
            raise BrokenRule(
                Text(
                    "{count} LEDs need a current_limit_ma of {least} or more.",
                    count=self.led_count,
                    least=least_ma,
                )
            )
        return self

    def leds(self, place: str) -> list[int]:
        """A place's LEDs: none if the strip is too short for it."""
        return self.layout.leds(place, self.led_count)
