"""Checks the machine and its devices, and saves a report that can be replayed.

`examination` lists the checks. `deadline` runs each on a thread of its own, so that a driver that hangs costs
only its own answer. A device that a running server holds is never opened: `server` reads the note in which
that server keeps its devices' health. `finding` looks for devices that are not set up yet.
"""
