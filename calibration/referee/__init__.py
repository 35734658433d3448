"""Makes the camera referee's weights, and the rooms that it is tested in. README.md has the commands."""
