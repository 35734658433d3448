"""How a device is doing, as the page and `doctor` show it."""

from dataclasses import dataclass

from tablekeeper.core.words import Text


@dataclass(frozen=True)
class Health:
    device: str
    ok: bool
    detail: Text
    fix: Text | None = None
    simulated: bool = False

    @property
    def text(self) -> Text:
        return Text("{cause} {fix}", cause=self.detail, fix=self.fix) if self.fix else self.detail
