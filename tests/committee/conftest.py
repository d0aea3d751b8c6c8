"""The club is published once, and each test gets a copy."""

import pytest

from tests.committee.club import make_club


@pytest.fixture
def club():
    make_club()
