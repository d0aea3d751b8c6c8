"""Copies an import's events into their months, and takes them out again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from processor.archive.federation.arrivals import Arrival
from processor.archive.federation.folder import ANSWERS_FILE, next_numbered_dir
from processor.archive.federation.month_folder import MonthFolder, unused_name
from processor.jobs.federation.answering import (
    add_decisions,
    decisions_about_file,
    remove_decisions,
    rename_file_in_decision,
)
from processor.jobs.federation.federation import Federation
from processor.jobs.importing.found import Bundle, TypeBasis
from processor.jobs.importing.plan import ImportPlan, ImportRow
from processor.jobs.importing.survey import by_safe_name
from processor.jobs.month_view.cards import card_name
from processor.jobs.reading import reader_context_for
from processor.loaders.file_tree import TreeFile, open_file_tree
from processor.model.decisions import Decision, DecisionKind
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.text.language import Language
from processor.writers.atomic import folder_lock


def place_events(federation: Federation, paths: Sequence[Path], plan: ImportPlan) -> None:
    """Copies the events that no month has yet. If it is stopped, the next run adds the rest."""
    rows_by_bundle = defaultdict(list)
    for row in plan.rows:
        rows_by_bundle[row.event.bundle].append(row)
    bundles_by_period: dict[Month, dict[Bundle, None]] = defaultdict(dict)
    for row in plan.rows_to_place:
        assert row.period
        bundles_by_period[row.period][row.event.bundle] = None

    folder = federation.folder
    context = reader_context_for(federation.reading_options)
    with folder_lock(folder.path), open_file_tree(paths, folder.path, context) as tree:
        files_by_folder = {
            path: by_safe_name(files) for path, files in tree.files_by_folder.items()
        }
        if plan.first_period and bundles_by_period:
            # The lists must follow on from the opening list, though its month had no events.
            folder.month_dir(plan.first_period).mkdir(exist_ok=True)
        for period, bundles in sorted(bundles_by_period.items()):
            federation.options.progress(phrase("import.step_placing", period=period))
            with federation.edit_month(period) as month_folder:
                used_names = {path.name.casefold() for path in month_folder.path.glob("*")}
                arrivals = []
                decisions: list[Decision] = []
                for bundle in bundles:
                    arrival = _make_arrival(bundle, files_by_folder.get(bundle.folder, {}))
                    name = unused_name(arrival.name, used_names, arrival.is_folder)
                    used_names.add(name.casefold())
                    arrivals.append(replace(arrival, name=name))
                    decisions += _decisions_for(rows_by_bundle[bundle], period, name, federation)
                # The answers come first: an event that lay there without them would count as done.
                if decisions:
                    add_decisions(federation, period, decisions)
                for arrival in arrivals:
                    arrival.write(month_folder.path / arrival.name)
        if bundles_by_period and not plan.first_period:
            _drop_empty_outer_months(federation)


def _drop_empty_outer_months(federation: Federation) -> None:
    """A first month that was chosen before the import, and never used, is not the first now."""
    folder = federation.folder
    periods = folder.months_with_folders()
    for period in {periods[0], periods[-1]} - set(folder.published_months()):
        if not any(folder.month_dir(period).iterdir()):
            folder.month_dir(period).rmdir()


def _make_arrival(bundle: Bundle, files_by_name: dict[str, TreeFile]) -> Arrival:
    if not bundle.digests_by_name.keys() <= files_by_name.keys():
        raise refusal("out-of-date")
    contents = {name: files_by_name[name].read() for name in bundle.digests_by_name}
    if bundle.folder_name:
        return Arrival(bundle.folder_name, contents)
    ((name, content),) = contents.items()
    return Arrival(name, content)


def _decisions_for(
    rows: list[ImportRow], period: Month, top_name: str, federation: Federation
) -> Iterator[Decision]:
    """Yields what a month must be told of one bundle's events, which lie there as `top_name`."""
    say = Language(federation.options.lang)
    rows_here = {row.event.label: row for row in rows if row.is_to_place and row.period == period}
    rows_elsewhere = {row.event.label: row for row in rows if row.event.label not in rows_here}
    for label, row in (rows_here | rows_elsewhere).items():
        if not label:
            continue
        event = row.event
        old_name = card_name(event.file)
        new_name = f"{top_name}/{old_name}" if event.bundle.folder_name else top_name
        subject = Decision(DecisionKind.OTHER_LIST, event=label, file=event.file)
        subject = rename_file_in_decision(subject, old_name, new_name)
        if label not in rows_here:
            yield replace(subject, reason=say("reason.other-list"))
            continue
        for kind, value in _values_to_record(row).items():
            is_proposal = kind is DecisionKind.TYPE and row.type_basis is TypeBasis.PROPOSAL
            reason = say("reason.proposed") if is_proposal else ""
            yield replace(subject, kind=kind, value=value, reason=reason)


def _values_to_record(row: ImportRow) -> dict[DecisionKind, str]:
    """Returns what the table says of an event, and its files do not."""
    values = {}
    if row.type_basis not in (TypeBasis.FILE, TypeBasis.SETTING):
        values[DecisionKind.TYPE] = row.type
    if row.event.games_month:
        return values | {DecisionKind.BY_MONTH: ""}
    if row.span != row.event.span or row.event.spans_by_order or row.event.is_dated_by_name:
        values[DecisionKind.START_DATE] = str(row.span.start)
        values[DecisionKind.END_DATE] = str(row.span.end)
    if row.period_by_date not in (None, row.period):
        values[DecisionKind.RATE_HERE] = ""
    return values


def take_events_back(federation: Federation, plan: ImportPlan) -> int:
    """Moves an import's events out of the months that are not published, and counts them.

    They go to `kept/`, and so does a month that has nothing else but answers.
    """
    folder = federation.folder
    with folder_lock(folder.path):
        published_months = folder.published_months()
        places = [row.place for row in plan.rows if row.place]
        places = [place for place in places if place.period not in published_months]
        target_dir = next_numbered_dir(folder.kept_dir / "taken-back")
        names_by_period = defaultdict(set)
        for place in places:
            names_by_period[place.period].add(card_name(place.file))
        for period, names in names_by_period.items():
            month_folder = MonthFolder(folder, period)
            present_names = set(map(card_name, month_folder.files()))
            target_dir.mkdir(parents=True, exist_ok=True)
            if present_names <= {*names, ANSWERS_FILE}:
                month_folder.path.rename(target_dir / str(period))
                continue
            for name in names & present_names:
                decisions = decisions_about_file(federation, period, name)
                month_folder.move_out(name, target_dir / str(period) / name)
                remove_decisions(federation, month_folder, decisions)
        return len(places)
