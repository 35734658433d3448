"""The camera drivers.

`cameras` turns a name from the settings into its driver. `Feed` keeps that camera open on one thread, and
holds the newest frame for any other thread to take. It notices a camera that is unplugged, frozen or black.
Only `frames` and the drivers themselves load OpenCV.
"""
