"""Checks the machine and its devices, and saves a report that can be replayed."""
