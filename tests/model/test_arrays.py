"""The helpers for arrays agree with plain Python."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from processor.model.arrays import argsort_by_keys

INTEGERS = st.integers(-3, 3) | st.integers(-(2**62), 2**62)


@given(st.lists(st.tuples(INTEGERS, st.booleans(), INTEGERS), max_size=30))
def test_the_order_of_several_keys_is_that_of_sorted(rows):
    dtypes = (np.int64, bool, np.int64)
    keys = [np.array([row[column] for row in rows], dtype) for column, dtype in enumerate(dtypes)]
    assert argsort_by_keys(*keys).tolist() == sorted(range(len(rows)), key=rows.__getitem__)
