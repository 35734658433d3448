"""The LED strip: which LED is which place, and the serial link to the Pico that drives it.

A game asks for markers on places, and `layout` maps the places to LEDs. Any thread may call `LedLink`,
which only notes in a `Plan` what is wanted. The link's own thread finds the board (`ports`, `connection`)
and sends it the whole picture (`updates`), and sends it again after a replug or a lost line.
"""
