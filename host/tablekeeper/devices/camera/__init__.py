"""The camera drivers. `settings`, `checks` and `feed` load no OpenCV."""
