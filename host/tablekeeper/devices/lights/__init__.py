"""The LED strip: which LED is which place, and the serial link to the Pico that drives it."""

from tablekeeper.devices.lights.layout import Layout
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.devices.lights.markers import Colour, Marker, Pattern, Step
from tablekeeper.devices.lights.settings import LightSettings

__all__ = ["Colour", "Layout", "LedLink", "LightSettings", "Marker", "Pattern", "Step"]
