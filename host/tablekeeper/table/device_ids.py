"""The IDs of a table's usual devices. Health, arrivals and leases are kept by ID.

A further reader takes an ID of its own, so that one reader's health never stands for another's.
"""

PAD = "reader"
PANEL = "panel"
LIGHTS = "lights"
CAMERA = "camera"
