"""The taught rooms, and the guided teaching of one from a live camera. `shelf` loads no OpenCV."""
