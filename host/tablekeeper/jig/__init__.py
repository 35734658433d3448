"""The calibration jig: measures stickers and the pad with the driver that play uses.

A `Station` takes tags from the `feed` one at a time, and runs the `quick` or the `full` test on each. Every
measurement has its unit and limit before it is taken. A failure counts against the sticker only while the
reader is known to be sound, and is otherwise an error of the jig. Results gather in an immutable `Run`, which
`store` saves and `report` presents. `crosstalk` tests the seats' readers together, each on a thread of
its own. All else runs on the caller's.
"""
