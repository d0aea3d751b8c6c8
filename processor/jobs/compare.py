"""`compare`: any two lists side by side."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from processor.arrays import Array, col, distinct, in_order, objects
from processor.checks.decisions import Decisions
from processor.checks.lists import Known, merge
from processor.layouts import table, whole
from processor.loaders.context import Context
from processor.loaders.inputs import opened, read_lists
from processor.loaders.sources import guarded
from processor.loaders.vocabulary import Vocabulary
from processor.months import next_month
from processor.names import alphabetical
from processor.options import Options
from processor.problems import Problems, refusal
from processor.rules import TYPES, load_rules
from processor.tables import NOT_GIVEN

_FIGURES = ("rating", "k", "games")


@dataclass(frozen=True)
class Side:
    known: Known
    federation: str  # a report's own


@dataclass(frozen=True)
class Comparison:
    differences: pd.DataFrame
    types: list[str]
    types_in_one: list[str]
    players: int


def read_side(path: Path, options: Options, problems: Problems) -> Side:
    context = Context(Vocabulary(options.vocabulary), problems, options.encoding, options.lang)
    source, contents_of, _ = opened(path, "", context)
    lists = []
    with guarded(source, context):
        lists = read_lists(source, contents_of(), 0, context)
    problems.stop_on_errors()
    period = max(part.month for supplied in lists for part in supplied.ratings) + 1
    known = merge(
        lists, period if period > 1 else next_month(), options, Decisions([]), load_rules(options.rules), problems
    )
    problems.stop_on_errors()
    return Side(known, lists[0].carried.federation if lists[0].carried else "")


def compare(a: Side, b: Side, federation: str | None = None) -> Comparison:
    """Of the types that both have. K and games are compared only where both lists give them."""
    types = [kind for kind in TYPES if kind in a.known.lists and kind in b.known.lists]
    if not types:
        raise refusal("nothing-to-compare")
    codes, ids = distinct(np.concatenate([col(side.known.players, "id") for side in (a, b)]))
    rows = np.split(codes, [len(a.known.players)])
    names, wanted = np.full(len(ids), "", object), np.zeros(len(ids), bool)
    federation = (federation or a.federation or b.federation).upper()
    for side, own in zip((b, a), rows[::-1], strict=True):
        given = col(side.known.players, "name")
        names[own] = np.where(given != "", given, names[own])
        wanted[own] |= (
            np.isin(col(side.known.players, "federation"), [federation, ""]) if federation not in ("", "ALL") else True
        )

    def figure(number: int, kind: str, name: str) -> Array:
        lists = (a, b)[number].known.lists[kind]
        latest, values = lists[max(lists)], np.full(len(ids), NOT_GIVEN)
        if name in latest:
            values[rows[number]] = np.where(col(latest, "rating") > 0, col(latest, name), NOT_GIVEN)
        return np.where((values == 0) & (name == "k"), NOT_GIVEN, values)

    parts, players = [], 0
    for kind in types:
        figures = {
            f"{name}_{letter}": figure(number, kind, name) for name in _FIGURES for number, letter in enumerate("ab")
        }
        in_a, in_b = figures["rating_a"] > 0, figures["rating_b"] > 0
        findings = {"only-a": in_a & ~in_b, "only-b": in_b & ~in_a}
        for name in _FIGURES:
            one, other = figures[f"{name}_a"], figures[f"{name}_b"]
            findings[name] = (one >= 0) & (other >= 0) & (one != other)
        players += int(((in_a | in_b) & wanted).sum())
        who = np.flatnonzero(np.logical_or.reduce(list(findings.values())) & wanted)
        difference = (figures["rating_b"] - figures["rating_a"]) * (in_a & in_b)
        who = who[np.lexsort((alphabetical(names[who], in_order([ids[row] for row in who])), -abs(difference[who])))]
        parts.append(
            table(
                "differences",
                type=np.full(len(who), kind, object),
                id=objects(ids[row] for row in who),
                name=names[who],
                finding=np.select([found[who] for found in findings.values()], list(findings), ""),
                difference=whole(difference[who], ~(in_a & in_b)[who]),
                **{name: whole(values[who], values[who] < 0) for name, values in figures.items()},
            )
        )
    in_one = [kind for kind in TYPES if (kind in a.known.lists) != (kind in b.known.lists)]
    return Comparison(pd.concat(parts, ignore_index=True), types, in_one, players)
