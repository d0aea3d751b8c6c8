"""A short run of the fuzzer, with fixed seeds."""

import pytest

from tests import fuzz
from tests.support import slow


@pytest.mark.parametrize(
    "seeds", [range(30), pytest.param(range(30, 200), marks=slow.long_random_run)]
)
def test_mutated_files_give_a_result_or_a_located_problem(seeds, tmp_path):
    outcomes = {fuzz.fuzz_file(seed, tmp_path) for seed in seeds}
    assert outcomes == {"rated", "refused"}


def test_mutated_cells_crash_no_parser():
    for seed in range(3000):
        fuzz.fuzz_cell(seed)
