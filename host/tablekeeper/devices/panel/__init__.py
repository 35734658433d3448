"""The pad's buttons and buzzer."""

from tablekeeper.devices.panel.panel import Panel
from tablekeeper.devices.panel.settings import PanelSettings

__all__ = ["Panel", "PanelSettings"]
