"""Which of the settings' readers has which ID."""

from tablekeeper.devices.nfc.settings import ReaderSettings, SeatReaders
from tablekeeper.table.device_ids import PAD, seat_reader


def readers_by_id(pad: ReaderSettings, seats: SeatReaders) -> dict[str, ReaderSettings]:
    """The pad first, if there is one, and then the seats in order."""
    at_the_seats = {seat_reader(seat): reader for seat, reader in seats.by_seat.items()}
    return {**({PAD: pad} if pad.device else {}), **at_the_seats}
