"""The job behind `compare`, which sets any two lists side by side."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from processor.jobs.outputs import refuse_overwriting_report
from processor.jobs.reading import read_list_file, reader_context_for
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.loaders.context import report_file_errors
from processor.model.arrays import Array, argsort_texts, factorize, object_array
from processor.model.codes import NOT_GIVEN, RATING_TYPES
from processor.model.inputs import ListFacts, Players, SuppliedList
from processor.model.months import Month
from processor.model.options import ALL_FEDERATIONS, Options
from processor.model.problems import Problem, Problems, refusal
from processor.model.ratings import ListFactsByType
from processor.model.report.fields import nullable_ints
from processor.model.report.tables import DifferencesTable
from processor.resolve.context import MonthContext
from processor.resolve.decisions import Decisions
from processor.resolve.lists import merge_lists
from processor.resolve.period import stated_period
from processor.rules.files import load_rules
from processor.text.language import Alphabet, Language
from processor.text.names.collation import alphabetical_ranks
from processor.writers.atomic import StagedOutput, refuse_overwriting_inputs


@dataclass(frozen=True)
class Comparison:
    differences: DifferencesTable
    unshared_types: list[str]  # These are the rating types that only one of the lists has.
    player_count: int  # A player counts once for each type in which they are rated.
    problems: list[Problem]


@dataclass(frozen=True)
class _ComparedList:
    players: Players
    lists_by_type: ListFactsByType
    federation: str  # This is blank unless the file is a report of ours that names one.


def changes_of_id(old_ids: Array, former_ids: Mapping[str, str]) -> dict[str, str]:
    """Returns the new ID of each player who only changed theirs. A merge of two is left out."""
    new_ids = {old_id: former_ids.get(old_id, old_id) for old_id in old_ids}
    counts = Counter(new_ids.values())
    return {old: new for old, new in new_ids.items() if old != new and counts[new] == 1}


def compare_lists(
    path_a: Path, path_b: Path, options: Options, former_ids: Mapping[str, str] | None = None
) -> Comparison:
    """Compares two lists in the rating types that both have.

    K and games are compared only where both lists give them. `former_ids` has list B's ID for
    any that it has replaced.
    """
    problems = Problems()
    list_a = _read_list(path_a, options, problems)
    list_b = _read_list(path_b, options, problems)
    types_a = set(list_a.lists_by_type)
    types_b = set(list_b.lists_by_type)
    shared_types = [name for name in RATING_TYPES if name in types_a & types_b]
    unshared_types = [name for name in RATING_TYPES if name in types_a ^ types_b]
    if not shared_types:
        raise refusal("nothing-to-compare")

    # The players of both lists are numbered together. `rows_a` and `rows_b` hold those numbers.
    ids_a = list_a.players.id
    if former_ids:
        ids_a = object_array(map(changes_of_id(ids_a, former_ids).get, ids_a, ids_a))
    joint_rows, ids = factorize(np.concatenate([ids_a, list_b.players.id]))
    rows_a, rows_b = np.split(joint_rows, [len(list_a.players)])
    federation = options.federation or list_a.federation or list_b.federation or ALL_FEDERATIONS
    federation = federation.upper()
    names = np.full(len(ids), "", object)
    is_compared = np.full(len(ids), federation == ALL_FEDERATIONS)
    # List A comes last, so that its spelling of a name wins.
    for players, rows in ((list_b.players, rows_b), (list_a.players, rows_a)):
        names[rows] = np.where(players.name != "", players.name, names[rows])
        is_compared[rows] |= np.isin(players.federation, [federation, ""])
    compared_players = Players(id=ids, name=names).rows(is_compared)

    alphabet = Language(options.lang).alphabet
    tables = []
    player_count = 0
    for rating_type in shared_types:
        facts_a = _latest_facts(list_a, rating_type, rows_a, len(ids)).rows(is_compared)
        facts_b = _latest_facts(list_b, rating_type, rows_b, len(ids)).rows(is_compared)
        tables.append(_find_differences(rating_type, compared_players, facts_a, facts_b, alphabet))
        player_count += int(np.count_nonzero((facts_a.rating > 0) | (facts_b.rating > 0)))
    return Comparison(DifferencesTable.concat(tables), unshared_types, player_count, problems.items)


def _read_list(path: Path, options: Options, problems: Problems) -> _ComparedList:
    context = replace(reader_context_for(options), problems=problems)
    source = make_source(path, context)
    lists: list[SuppliedList] = []
    with report_file_errors(source, context):
        lists, _ = read_list_file(Document(source, context), None, context)
    problems.stop_on_errors()

    period = stated_period(lists, Options()) or Month.after_today()
    carry_over = lists[0].carry_over
    rules = load_rules(options.rules_file)
    no_decisions = Decisions([], [], None, problems)
    month_context = MonthContext(period, options, rules, no_decisions, problems)
    # Whatever the rules, a rating that one list has and the other has not is a difference.
    merged_lists = merge_lists(lists, carry_over, month_context, apply_floor=False)
    problems.stop_on_errors()
    federation = carry_over.federation if carry_over else ""
    return _ComparedList(merged_lists.players, merged_lists.by_type, federation)


def _latest_facts(
    compared_list: _ComparedList, rating_type: str, joint_rows: Array, joint_size: int
) -> ListFacts:
    """Returns the list's latest month, with a row for each player of either list.

    The figures are NOT_GIVEN for players who are not rated on this list.
    """
    lists_by_month = compared_list.lists_by_type[rating_type]
    latest = lists_by_month[max(lists_by_month)]

    def align(values: Array) -> Array:
        aligned_values = np.full(joint_size, NOT_GIVEN)
        aligned_values[joint_rows] = np.where(latest.rating > 0, values, NOT_GIVEN)
        return aligned_values

    k = np.where(latest.k > 0, latest.k, NOT_GIVEN)
    return ListFacts(rating=align(latest.rating), k=align(k), games=align(latest.games))


def _find_differences(
    rating_type: str, players: Players, facts_a: ListFacts, facts_b: ListFacts, alphabet: Alphabet
) -> DifferencesTable:
    """Returns a row for each player who differs, by size of difference and then by name."""
    is_in_a = facts_a.rating > 0
    is_in_b = facts_b.rating > 0
    is_in_both = is_in_a & is_in_b
    # A player is reported under the first finding that applies.
    masks_by_finding = {"only-a": is_in_a & ~is_in_b, "only-b": is_in_b & ~is_in_a}
    for column in (ListFacts.rating, ListFacts.k, ListFacts.games):
        both_give_it = (facts_a[column] != NOT_GIVEN) & (facts_b[column] != NOT_GIVEN)
        masks_by_finding[column.name] = both_give_it & (facts_a[column] != facts_b[column])
    rows = np.flatnonzero(np.logical_or.reduce(list(masks_by_finding.values())))

    difference = np.where(is_in_both, facts_b.rating - facts_a.rating, 0)
    id_order = argsort_texts(players.id[rows].tolist())
    name_ranks = alphabetical_ranks(players.name[rows], id_order, alphabet)
    rows = rows[np.lexsort((name_ranks, -abs(difference[rows])))]
    finding_masks = [mask[rows] for mask in masks_by_finding.values()]

    def to_column(values: Array) -> Any:
        return nullable_ints(values[rows], blank=values[rows] == NOT_GIVEN)

    return DifferencesTable(
        type=rating_type,
        id=players.id[rows],
        name=players.name[rows],
        finding=np.select(finding_masks, list(masks_by_finding), ""),
        rating_a=to_column(facts_a.rating),
        rating_b=to_column(facts_b.rating),
        difference=nullable_ints(difference[rows], blank=~is_in_both[rows]),
        k_a=to_column(facts_a.k),
        k_b=to_column(facts_b.k),
        games_a=to_column(facts_a.games),
        games_b=to_column(facts_b.games),
    )


def write_comparison(
    comparison: Comparison, list_paths: tuple[Path, Path], say: Language, path: Path
) -> None:
    # This is imported here because openpyxl is slow to import.
    from processor.writers.workbook.differences import write_differences

    refuse_overwriting_inputs(list_paths, path)
    refuse_overwriting_report(path)
    path_a, path_b = list_paths
    list_names = (path_a.name, path_b.name)
    with StagedOutput() as output:
        write_differences(comparison.differences, list_names, say, output.stage_file(path))
