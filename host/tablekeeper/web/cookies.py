"""Cookies that only the server reads."""

from fastapi import Response

# The longest that browsers allow.
_LIFE_S = 400 * 24 * 3600


def keep_cookie(response: Response, name: str, value: str, *, secure: bool = False) -> None:
    response.set_cookie(name, value, max_age=_LIFE_S, secure=secure, httponly=True, samesite="lax")
