"""Grouping rows by keys of any kind and range."""

import numpy as np
import pytest

from processor.model.arrays import group_rows, object_array

KEYS = {
    "flags": [np.array([True, False, True, False]), np.array([True, True, True, False])],
    "a narrow type's whole range": [np.array([127, -128, 127, 0], np.int8)],
    "far apart": [np.array([2**62, -(2**62), 2**62, 0])],
    "too wide to pack together": [np.array([2**30, 0, 2**30, last]) for last in (1, 0, 0, 0, 0)],
    "texts and numbers": [object_array(["a", "b", "a", "a"]), np.array([5, 5, 5, -5])],
}


@pytest.mark.parametrize("kind", KEYS)
def test_groups_are_numbered_as_they_first_appear(kind):
    groups, first_rows = group_rows(*KEYS[kind])

    assert groups.tolist() == [0, 1, 0, 2]
    assert first_rows.tolist() == [0, 1, 3]


def test_no_rows_make_no_groups():
    groups, first_rows = group_rows(np.array([], int), object_array([]))

    assert not len(groups)
    assert not len(first_rows)
