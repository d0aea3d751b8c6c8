"""A short run of the fuzzer, with fixed seeds."""

from tests import fuzz


def test_mutated_files_give_a_result_or_a_located_problem(tmp_path):
    outcomes = {fuzz.fuzz_file(seed, tmp_path) for seed in range(200)}
    assert outcomes == {"rated", "refused"}


def test_mutated_cells_crash_no_parser():
    for seed in range(3000):
        fuzz.fuzz_cell(seed)
