"""Start-up: the settings, the tables, which devices run, and the doctor."""
