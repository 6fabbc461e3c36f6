"""The built site, served from a subfolder to Chromium."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent))
from driving import Visitor, chromium, serving  # noqa: E402


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def address():
    with serving() as site:
        yield site.address


@pytest.fixture(scope="session")
def shared(browser, address):
    """One visit for the tests that only change the link, since starting the engine takes seconds."""
    return Visitor(browser, address)


@pytest.fixture
def visitor(shared):
    yield shared
    assert not shared.errors and all(url.startswith((shared.address, "blob:", "data:")) for url in shared.requests)
