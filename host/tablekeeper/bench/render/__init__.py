"""The one renderer of room boxes: for the bench's camera, the tests and the referee's training.

It needs NumPy and OpenCV only, and runs on the thread that calls it. Lengths are millimetres from the box's
top left corner: x to the right, y to the front, z up from the printed floor. Colours are linear, in
OpenCV's order (blue, green, red).

A solid is a dense cloud of surface points (`solids`), built into furniture and hands. `raster` projects
such clouds onto the plane of the floor, from the camera for the picture and from each lamp for its shadows.
`scene` shades and composes them over the printed ground, and `webcam` adds the lens and the sensor.
"""
