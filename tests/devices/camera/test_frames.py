import cv2
import numpy as np

from tablekeeper.devices.camera.frames import Frame

PICTURE = np.full((480, 640, 3), (40, 120, 200), np.uint8)


def test_a_frame_that_a_webcam_has_padded_is_read_in_silence(capfd):
    sound = cv2.imencode(".jpg", PICTURE, [cv2.IMWRITE_JPEG_RST_INTERVAL, 40])[1].tobytes()
    padded = sound.replace(b"\xff\xd0", bytes(40) + b"\xff\xd0", 1)
    assert padded != sound
    frame = Frame.of_jpeg(padded)
    assert np.abs(frame.picture.astype(int) - PICTURE).max() < 4
    assert frame.thumbnail.shape == (120, 160, 3)
    assert capfd.readouterr().err == ""
