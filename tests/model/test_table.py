from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from processor.model.arrays import NO_ROW, object_array
from processor.model.inputs import ListFacts
from processor.model.months import Month
from processor.model.ratings import RatedSides, Sides
from processor.model.report.tables import PendingTable
from processor.model.table import PooledTexts


def test_a_table_is_a_data_frame_with_declared_types():
    sides = Sides(player=[3, 4], score=2)
    assert isinstance(sides.frame, pd.DataFrame)
    assert (sides.score.tolist(), sides.score.dtype, sides.opponent.tolist()) == (
        [2, 2],
        np.int8,
        [-1, -1],
    )


def test_a_misspelt_column_and_a_change_in_place_fail():
    with pytest.raises(TypeError, match="plyer"):
        Sides(plyer=[1])
    with pytest.raises(AttributeError):
        Sides(player=[1]).player = [2]


def test_a_column_that_was_not_given_stays_so():
    listed = ListFacts(rating=[1800, 0, 1900]).rows(np.array([True, False, True])).pad_to(3)
    assert (listed.rating.tolist(), listed.has(ListFacts.k), listed.k.tolist()) == (
        [1800, 1900, 0],
        False,
        [-1] * 3,
    )


def test_stacking_and_extending():
    sides = Sides.concat([Sides(player=[1], score=[2]), Sides(player=[2])])
    rated = replace(RatedSides.from_table(sides), k=20)
    assert (rated.player.tolist(), rated.score.tolist(), rated.k.tolist()) == (
        [1, 2],
        [2, 0],
        [20, 20],
    )


def test_a_blank_whole_number_is_missing_in_the_frame():
    table = PendingTable.concat([PendingTable(estimate=[1500]), PendingTable(estimate=[None])])
    assert (str(table.frame["estimate"].dtype), np.isnan(table.estimate).tolist()) == (
        "Int32",
        [False, True],
    )


def test_picked_texts_act_as_any_others():
    names = object_array(["Ada", "Can"])
    one, other = (
        PendingTable(name=PooledTexts(names, np.array(rows))) for rows in ([1, NO_ROW], [0])
    )
    assert PendingTable.concat([one, other]).rows(np.array([2, 1, 0])).name.tolist() == [
        "Ada",
        "",
        "Can",
    ]
    assert PendingTable.concat([one, PendingTable(name=["Ece"])]).frame["name"].tolist() == [
        "Can",
        "",
        "Ece",
    ]


def test_months():
    january = Month.parse("2026-01")
    assert (f"{january.previous}", january.plus(12).year, str(january.first_day)) == (
        "2025-12",
        2027,
        "2026-01-01",
    )
    assert Month.parse("2026-13") is None
