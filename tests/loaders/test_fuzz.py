from tests import fuzz


def test_mutated_files_give_a_result_or_a_located_problem(tmp_path):
    assert {fuzz.fuzz_file(seed, tmp_path) for seed in range(200)} == {"rated", "refused"}


def test_mutated_cells():
    for seed in range(3000):
        fuzz.fuzz_cell(seed)
