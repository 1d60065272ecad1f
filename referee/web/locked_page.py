"""What a device sees when it has no secret. It is one file, since nothing else is served to it."""

from __future__ import annotations

from pathlib import Path
from string import Template

from starlette.responses import HTMLResponse

_PAGE = Template((Path(__file__).parent / "pages" / "locked.html").read_text("utf-8"))
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
}


def locked_page(title: str, advice: str, asks_code: bool = False) -> HTMLResponse:
    """Its words are the program's own, never a user's."""
    page = _PAGE.substitute(title=title, advice=advice, form="" if asks_code else "hidden")
    return HTMLResponse(page, 403, _HEADERS)
