"""The colours of the printed kit, and of the furniture on the page."""

INK = "#26221c"
FAINT = "#8a857a"
WOOD = "#c99a5b"
CREAM = "#fbf5e6"
GOLD = "#f0b400"
VIOLET = "#6b4a94"
