import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from processor.model.arrays import argsort_by_keys

WHOLE = st.integers(-3, 3) | st.integers(-(2**62), 2**62)


@given(st.lists(st.tuples(WHOLE, st.booleans(), WHOLE), max_size=30))
def test_the_order_of_several_keys_is_that_of_sorted(rows):
    keys = [
        np.array([row[at] for row in rows], kind)
        for at, kind in enumerate((np.int64, bool, np.int64))
    ]
    assert argsort_by_keys(*keys).tolist() == sorted(range(len(rows)), key=rows.__getitem__)
