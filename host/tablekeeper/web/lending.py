"""A phone that lends a table one of its devices: the link that invites it, and the cookie that proves it."""

import hashlib

from fastapi import Request, Response

from tablekeeper.app.addresses import lan_url
from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.invitation import Invitation
from tablekeeper.core.words import Text
from tablekeeper.web.cookies import keep_cookie
from tablekeeper.web.failures import Failure
from tablekeeper.web.which_table import at_table


class Lending:
    def __init__(self, app: App, hosted: HostedTable, device: str) -> None:
        self._app = app
        self._table = hosted.name
        self._invitation = Invitation(app.access, hosted.name, device)
        self._cookie = f"lend-{hashlib.sha256(f'{hosted.name}/{device}'.encode()).hexdigest()[:12]}"

    def link(self, page: str) -> str | None:
        """None without HTTPS. The code follows a #, so that only the page's own script can spend it."""
        if self._app.https_port is None:
            return None
        address = lan_url(self._app.https_port, "https") + at_table(page, self._table)
        return f"{address}#{self._invitation.code()}"

    def accept(self, code: str, request: Request, response: Response) -> None:
        """A phone that scans again keeps its right, and does not spend the next code."""
        if not self.is_lender(request):
            token = self._invitation.accept(code, request.client.host if request.client else "")
            keep_cookie(response, self._cookie, token, secure=True)

    def is_lender(self, request: Request) -> bool:
        return self._invitation.is_held_by(request.cookies.get(self._cookie))

    def require_lender(self, request: Request) -> None:
        if not self.is_lender(request):
            text = Text("This phone is not the one that the table has invited. Scan the table's code again.")
            raise Failure(403, "not_invited", text)
