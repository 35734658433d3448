"""The taught room: where its profile is kept, and a referee for it that is loaded in the background."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from tablekeeper.core import home
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.settings import CameraSettings

if TYPE_CHECKING:
    from tablekeeper.vision import Profile, Referee

SUFFIX = ".profile"


class NotTaught(InputError):
    def __init__(self) -> None:
        super().__init__(Text("The room has not been taught yet."))


class Profiles(Protocol):
    """`pieces` are those that will be asked about. Only the bench, which teaches itself, needs to know."""

    def version(self, pieces: Sequence[str]) -> object:
        """Quick, and different whenever `load` would give something else."""

    def load(self, pieces: Sequence[str]) -> "Profile":
        """Raises InputError."""

    def save(self, profile: "Profile") -> None: ...

    def covers(self, profile: "Profile") -> Sequence[str]:
        """The pieces that this profile knows, or will have learnt by the time that they are asked about."""


def rooms_folder() -> Path:
    return home.data_folder() / "rooms"


def room_names() -> list[str]:
    return sorted(path.stem for path in rooms_folder().glob(f"[!.]*{SUFFIX}"))


class ProfileFile:
    def __init__(self, room: str) -> None:
        self.path = rooms_folder() / (room.removesuffix(SUFFIX) + SUFFIX)

    def version(self, pieces: Sequence[str]) -> object:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def load(self, pieces: Sequence[str]) -> "Profile":
        from tablekeeper.vision import load_profile

        if self.version(pieces) is None:
            raise NotTaught
        return load_profile(self.path)

    def save(self, profile: "Profile") -> None:
        from tablekeeper.vision import save_profile

        save_profile(profile, self.path)

    def covers(self, profile: "Profile") -> Sequence[str]:
        return profile.piece_names


class Room:
    def __init__(self, profiles: Profiles, settings: CameraSettings) -> None:
        self.profiles = profiles
        self._settings = settings
        # Slow work: loading and learning.
        self.background = ThreadPoolExecutor(max_workers=1, thread_name_prefix="room")
        self._loading: tuple[object, Future[Referee]] | None = None

    def referee(self, pieces: Sequence[str] = ()) -> "Future[Referee]":
        """Follows the profile as it changes. The result may be an InputError."""
        version = self.profiles.version(pieces)
        loading = self._loading
        if loading is None or loading[0] != version:
            future = self.background.submit(lambda: self.referee_for(self.profiles.load(pieces)))
            self._loading = loading = version, future
        return loading[1]

    def referee_for(self, profile: "Profile") -> "Referee":
        from tablekeeper.vision import Referee, Tolerances

        return Referee(profile, Tolerances(**self._settings.model_dump(include=set(Tolerances.model_fields))))

    def close(self) -> None:
        self.background.shutdown(wait=False, cancel_futures=True)
