"""Calibration procedures, and the training of the camera referee."""
