"""Finding and sorting names among very many that are alike."""

import numpy as np

from processor.model.arrays import object_array
from processor.text.language import Language
from processor.text.names.collation import alphabetical_ranks
from processor.text.names.index import NameIndex

SYLLABLES = ["ka", "de", "mir", "tur", "sa", "hin", "lo"]
MIDDLE_NAMES = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES]


def test_a_slip_is_found_among_hundreds_who_share_two_names():
    listed_names = [f"Yılmaz, Mehmet {middle_name}" for middle_name in MIDDLE_NAMES]
    mistyped_names = [f"{name}x" for name in listed_names]

    groups_by_name = NameIndex(listed_names).find_similar(mistyped_names)

    for player, name in enumerate(mistyped_names):
        assert [player] in groups_by_name[name]


def test_names_that_begin_alike_sort_by_their_ends_and_then_by_the_tie_order():
    names = object_array(["Karadeniz, Can", "Karadeniz, Ali", "Kara", "Karadeniz, Ali", "", "Ak"])
    tie_order = np.array([5, 4, 3, 2, 1, 0])

    ranks = alphabetical_ranks(names, tie_order, Language("en").alphabet)

    assert ranks.tolist() == [5, 4, 2, 3, 0, 1]
