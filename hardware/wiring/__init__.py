"""The wiring diagrams. Their GPIO numbers come from tablekeeper.devices.pins."""
