import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from datasets.ink import fonts

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=120_000)


@pytest.fixture
def page():
    """The system's Chromium, or the one that CHROMIUM names, or else Chrome, or Edge on Windows."""
    path = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    which = (
        {"executable_path": path}
        if path
        else {"channel": "msedge" if os.name == "nt" else "chrome"}
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(args=QUIET, **which).new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_users_own_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REFEREE_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _the_same_decks_on_every_machine():
    """Drawn decks use only the font that comes with Pillow."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("datasets.ink.FONT_FOLDERS", ())
        fonts.cache_clear()
        yield
