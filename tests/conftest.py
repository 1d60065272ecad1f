import signal

import pytest
from playwright.sync_api import expect

from datasets.drawing.glyphs import fonts
from scripts.harness import chromium, launch

expect.set_options(timeout=20_000)


def pytest_collection_modifyitems(items):
    """The long tests go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("web", "service", "datasets"))


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Each is on a device of its own. A script's error on any of them fails the test."""
    errors = []

    def new_page(**options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield new_page
    for context in browser.contexts:
        context.close()
    assert errors == []


@pytest.fixture
def chromium_with(browser):
    """Starts another browser, with flags. A thread can have only one Playwright."""
    return lambda *flags: launch(browser.browser_type, *flags)


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def patient_capture(monkeypatch):
    """A scripted camera is never taken for a stalled one, however slow the machine is."""
    monkeypatch.setattr("referee.service.capture_worker.STALL_NS", float("inf"))


@pytest.fixture(autouse=True, scope="session")
def _hanging_up_is_heard():
    """Under nohup, a referee that a test starts would ignore it too, and never stop."""
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_users_own_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REFEREE_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _the_same_decks_on_every_machine():
    """Drawn decks use only the font that comes with Pillow."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("datasets.drawing.glyphs.FONT_FOLDERS", ())
        fonts.cache_clear()
        yield
