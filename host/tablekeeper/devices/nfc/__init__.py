"""Tag readers: ISO 14443-3A, the drivers, and telling when a tag has arrived.

`readers` turns a name such as `rc522:0.0` into its driver's descriptor (`driver`), which opens a `Reader`.
The RC522 is spoken to in layers: `spi` moves bytes, `rc522_chip` sends one frame, `iso14443a` selects the
tags, and `rc522` keeps the chip alive. A PN532 does the selecting itself,
and takes `pn532_commands`: inside an ACR122U over `usb_link`, or bare over `serial_link`, in `pn532_frames`
that `pn532_line` sees through. A `pcsc` reader even polls by itself, and is asked what lies on it.

`ReaderWatch` runs on one thread for each reader, and that thread alone touches it. It polls, has `presence`
turn polls into arrivals, and opens a lost reader again. A `phone` reports its own arrivals instead.
"""
