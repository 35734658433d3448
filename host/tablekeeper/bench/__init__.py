"""Simulated chips, which sit beneath the drivers that ship.

Each answers at the level of the real part: SPI bytes, USB packets, a pseudo-terminal, mock pins or camera
frames. A chip runs on its driver's thread and shares that driver's clock, so tests need not wait. Only the
LED board has a thread of its own, on which the real firmware runs. Any thread may lay a tag or move a piece.
"""
