"""Tables keep their declared columns and types, and months can be counted."""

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


def test_a_table_has_its_declared_types_and_defaults_and_gives_a_data_frame():
    sides = Sides(player=[3, 4], score=2)
    assert isinstance(sides.frame, pd.DataFrame)
    assert sides.score.tolist() == [2, 2]
    assert sides.score.dtype == np.int8
    assert sides.opponent.tolist() == [-1, -1]


def test_a_misspelt_column_and_a_change_in_place_fail():
    with pytest.raises(TypeError, match="plyer"):
        Sides(plyer=[1])
    with pytest.raises(AttributeError):
        Sides(player=[1]).player = [2]


def test_a_column_that_was_not_given_stays_absent_after_selecting_and_padding():
    facts = ListFacts(rating=[1800, 0, 1900]).rows(np.array([True, False, True])).pad_to(3)
    assert facts.rating.tolist() == [1800, 1900, 0]
    assert not facts.has(ListFacts.k)
    assert facts.k.tolist() == [-1, -1, -1]


def test_tables_can_be_stacked_and_given_more_columns():
    sides = Sides.concat([Sides(player=[1], score=[2]), Sides(player=[2])])
    rated_sides = replace(RatedSides.from_table(sides), k=20)
    assert rated_sides.player.tolist() == [1, 2]
    assert rated_sides.score.tolist() == [2, 0]
    assert rated_sides.k.tolist() == [20, 20]


def test_a_blank_whole_number_is_missing_in_the_frame():
    table = PendingTable.concat([PendingTable(estimate=[1500]), PendingTable(estimate=[None])])
    assert str(table.frame["estimate"].dtype) == "Int32"
    assert np.isnan(table.estimate).tolist() == [False, True]


def test_pooled_texts_act_as_any_others():
    names = object_array(["Ada", "Can"])
    first = PendingTable(name=PooledTexts(names, np.array([1, NO_ROW])))
    second = PendingTable(name=PooledTexts(names, np.array([0])))
    both_pooled = PendingTable.concat([first, second])
    assert both_pooled.rows(np.array([2, 1, 0])).name.tolist() == ["Ada", "", "Can"]
    partly_pooled = PendingTable.concat([first, PendingTable(name=["Ece"])])
    assert partly_pooled.frame["name"].tolist() == ["Can", "", "Ece"]


def test_months_are_parsed_and_counted_across_years():
    january = Month.parse("2026-01")
    assert f"{january.previous}" == "2025-12"
    assert january.plus(12).year == 2027
    assert str(january.first_day) == "2026-01-01"
    assert Month.parse("2026-13") is None
