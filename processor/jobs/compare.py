"""`compare`: any two lists side by side."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from processor.jobs.outputs import refuse_overwriting_report
from processor.jobs.reading import read_list_file, reader_context_for
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.loaders.context import report_file_errors
from processor.model.arrays import Array, argsort_texts, factorize
from processor.model.codes import NOT_GIVEN, RATING_TYPES
from processor.model.inputs import ListFacts, Players, SuppliedList
from processor.model.months import Month
from processor.model.options import ALL_FEDERATIONS, Options
from processor.model.problems import Problem, Problems, refusal
from processor.model.report.fields import nullable_ints
from processor.model.report.tables import DifferencesTable
from processor.resolve.context import MonthContext
from processor.resolve.decisions import Decisions
from processor.resolve.lists import MergedLists, merge_lists
from processor.resolve.period import stated_period
from processor.rules.files import load_rules
from processor.text.language import Language
from processor.text.names.collation import Alphabet, alphabetical_ranks
from processor.writers.atomic import StagedOutput, refuse_overwriting_inputs


@dataclass(frozen=True)
class Comparison:
    differences: DifferencesTable
    unshared_types: list[str]
    player_count: int
    problems: list[Problem]


@dataclass(frozen=True)
class _Compared:
    known: MergedLists
    federation: str  # a report's own


def _read(path: Path, options: Options, problems: Problems) -> _Compared:
    context = replace(reader_context_for(options), problems=problems)
    source = make_source(path, context)
    lists: list[SuppliedList] = []
    with report_file_errors(source, context):
        lists, _ = read_list_file(Document(source, context), None, context)
    problems.stop_on_errors()
    period, report = stated_period(lists, Options()) or Month.after_today(), lists[0].carry_over
    month = MonthContext(
        period, options, load_rules(options.rules_file), Decisions([], [], None, problems), problems
    )
    # Whatever the rules, a rating that one list has and the other has not is a difference.
    known = merge_lists(lists, report, month, apply_floor=False)
    problems.stop_on_errors()
    return _Compared(known, report.federation if report else "")


def compare_lists(path_a: Path, path_b: Path, options: Options) -> Comparison:
    """Of the types that both have. K and games are compared only where both lists give them."""
    problems = Problems()
    a, b = _read(path_a, options, problems), _read(path_b, options, problems)
    types = [kind for kind in RATING_TYPES if kind in a.known.by_type and kind in b.known.by_type]
    if not types:
        raise refusal("nothing-to-compare")
    numbers, ids = factorize(np.concatenate([a.known.players.id, b.known.players.id]))
    rows_a, rows_b = np.split(numbers, [len(a.known.players)])
    federation = (options.federation or a.federation or b.federation or ALL_FEDERATIONS).upper()
    names, wanted = np.full(len(ids), "", object), np.full(len(ids), federation == ALL_FEDERATIONS)
    for players, rows in ((b.known.players, rows_b), (a.known.players, rows_a)):
        names[rows] = np.where(players.name != "", players.name, names[rows])
        wanted[rows] |= np.isin(players.federation, [federation, ""])
    everyone = Players(id=ids, name=names).rows(wanted)

    parts, count = [], 0
    for kind in types:
        one, other = (
            _latest(own, kind, rows, len(ids)).rows(wanted)
            for own, rows in ((a, rows_a), (b, rows_b))
        )
        parts.append(_differences(kind, everyone, one, other, Language(options.lang).alphabet))
        count += int(np.count_nonzero((one.rating > 0) | (other.rating > 0)))
    in_one = [
        kind for kind in RATING_TYPES if (kind in a.known.by_type) != (kind in b.known.by_type)
    ]
    return Comparison(DifferencesTable.concat(parts), in_one, count, problems.items)


def _latest(compared: _Compared, kind: str, rows: Array, size: int) -> ListFacts:
    """With a row for the players of both lists, and NOT_GIVEN for those who are not rated on this one."""
    lists = compared.known.by_type[kind]
    latest = lists[max(lists)]

    def spread(values: Array) -> Array:
        found = np.full(size, NOT_GIVEN)
        found[rows] = np.where(latest.rating > 0, values, NOT_GIVEN)
        return found

    k = np.where(latest.k > 0, latest.k, NOT_GIVEN)
    return ListFacts(rating=spread(latest.rating), k=spread(k), games=spread(latest.games))


def _differences(
    kind: str, players: Players, a: ListFacts, b: ListFacts, alphabet: Alphabet
) -> DifferencesTable:
    in_a, in_b = a.rating > 0, b.rating > 0
    findings = {"only-a": in_a & ~in_b, "only-b": in_b & ~in_a}
    for column in (ListFacts.rating, ListFacts.k, ListFacts.games):
        findings[column.name] = (
            (a[column] != NOT_GIVEN) & (b[column] != NOT_GIVEN) & (a[column] != b[column])
        )
    who = np.flatnonzero(np.logical_or.reduce(list(findings.values())))
    difference = np.where(in_a & in_b, b.rating - a.rating, 0)
    by_name = alphabetical_ranks(
        players.name[who], argsort_texts(players.id[who].tolist()), alphabet
    )
    who = who[np.lexsort((by_name, -abs(difference[who])))]

    def shown(values: Array) -> Any:
        return nullable_ints(values[who], blank=values[who] == NOT_GIVEN)

    return DifferencesTable(
        type=kind,
        id=players.id[who],
        name=players.name[who],
        finding=np.select([found[who] for found in findings.values()], list(findings), ""),
        rating_a=shown(a.rating),
        rating_b=shown(b.rating),
        difference=nullable_ints(difference[who], blank=~(in_a & in_b)[who]),
        k_a=shown(a.k),
        k_b=shown(b.k),
        games_a=shown(a.games),
        games_b=shown(b.games),
    )


def write_comparison(
    comparison: Comparison, compared: tuple[Path, Path], say: Language, path: Path
) -> None:
    from processor.writers.workbook.differences import (
        write_differences,  # openpyxl is slow to import
    )

    refuse_overwriting_inputs(compared, path)
    refuse_overwriting_report(path)
    with StagedOutput() as output:
        write_differences(
            comparison.differences,
            (compared[0].name, compared[1].name),
            say,
            output.stage_file(path),
        )
