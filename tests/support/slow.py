"""The reasons for which plain `pytest` leaves a test to `pytest -m slow`.

Every feature keeps a test that is not slow.
"""

import pytest

long_random_run = pytest.mark.slow(reason="more of a random test that also has a short run")
second_language = pytest.mark.slow(reason="a scenario that has already run in English")
another_case = pytest.mark.slow(reason="a long scenario again, with one thing changed")
further_scenario = pytest.mark.slow(reason="a long story about a feature that has a shorter test")
browser_details = pytest.mark.slow(reason="one part of the app or the site, in a browser")
many_months = pytest.mark.slow(reason="month after month is published, or published again")
large_input = pytest.mark.slow(reason="the input has to be large")
real_archive = pytest.mark.slow(reason="many real files, from end to end")
other_programs = pytest.mark.slow(reason="LibreOffice or several processes have to start")


def seeds(count, quick):
    """Returns `count` seeds to parametrize a test by, of which all but `quick` are slow."""
    return after_the_first(range(count), quick, long_random_run)


def after_the_first(cases, quick=1, mark=another_case):
    """Returns the cases to parametrize a test by, with all but the first `quick` marked as slow.

    A case that is a tuple has a value for each of several parameters.
    """
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [
        pytest.param(*row, marks=() if number < quick else mark) for number, row in enumerate(rows)
    ]
