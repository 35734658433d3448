"""The [panel] section of the settings. Pins are BCM GPIO numbers."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator

from tablekeeper.core.validation import BrokenRule
from tablekeeper.core.words import Text
from tablekeeper.devices.pins import BUTTON_GPIO, BUZZER_GPIO, SPI_GPIO

# GPIO 0 and 1 are kept for a HAT's memory.
Gpio = Annotated[StrictInt, Field(ge=2, le=27)]


class PanelPins(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    ball: Gpio = BUTTON_GPIO["ball"]
    cube: Gpio = BUTTON_GPIO["cube"]
    cone: Gpio = BUTTON_GPIO["cone"]
    star: Gpio = BUTTON_GPIO["star"]
    up: Gpio = BUTTON_GPIO["up"]
    down: Gpio = BUTTON_GPIO["down"]
    ok: Gpio = BUTTON_GPIO["ok"]
    buzzer: Gpio = BUZZER_GPIO

    def buttons(self) -> dict[str, int]:
        return self.model_dump(exclude={"buzzer"})

    @model_validator(mode="after")
    def _check(self) -> Self:
        users: dict[int, str] = {}
        for name, gpio in self.model_dump().items():
            if gpio in SPI_GPIO.values():
                raise BrokenRule(
                    Text(
                        "{name} is on GPIO {gpio}, but the card reader's SPI bus takes GPIO {taken}. "
                        "Choose another pin.",
                        name=name,
                        gpio=gpio,
                        taken=sorted(SPI_GPIO.values()),
                    )
                )
            if users.setdefault(gpio, name) != name:
                raise BrokenRule(
                    Text(
                        "{first} and {second} are both on GPIO {gpio}. Give each its own pin.",
                        first=users[gpio],
                        second=name,
                        gpio=gpio,
                    )
                )
        return self


class PanelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    enabled: StrictBool = False
    mute: StrictBool = False
    # Whether up and down, held together, power the machine off.
    shutdown: StrictBool = False
    # A passive buzzer plays pitches. An active one has its own, and plays only the rhythm.
    buzzer: Literal["passive", "active"] = "passive"
    pins: PanelPins = PanelPins()
