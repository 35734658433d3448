"""Tag readers: ISO 14443-3A, the drivers, and telling when a tag has arrived.

`readers` turns a name such as `rc522:0.0` into its driver's descriptor (`driver`), which opens a `Reader`.
The RC522 is spoken to in layers: `spi` moves bytes, `rc522_chip` sends one frame, `iso14443a` selects the
tags, and `rc522` keeps the chip alive. The ACR122U does the selecting itself, over `usb_link`.

`ReaderWatch` runs on one thread for each reader, and that thread alone touches it. It polls, has `presence`
turn polls into arrivals, and opens a lost reader again. A `PushingReader` reports its own arrivals instead.
"""
