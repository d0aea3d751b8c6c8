"""Lays out a selection: its criteria, who meets them, and who does not."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from processor.model.committee.document import Document, Listing, Part, Section
from processor.model.committee.history import Disclosure, History
from processor.model.committee.requests import SelectionRequest, Span
from processor.model.committee.tables import MissedTable, SelectionTable
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.model.problems import Problems
from processor.report.committee.sections import short_section
from processor.report.committee.selection import Selection, find_places, list_places
from processor.resources import setting
from processor.text.language import Alphabet
from processor.text.names.collation import alphabetical_ranks

_FIGURE_COLUMNS = (
    SelectionTable.birth_year,
    SelectionTable.rating,
    SelectionTable.average,
    SelectionTable.peak,
    SelectionTable.games,
)
_SELECTED_COLUMNS = (SelectionTable.rank, SelectionTable.name, *_FIGURE_COLUMNS)
_MISSED_COLUMNS = (MissedTable.rank, MissedTable.name, MissedTable.reason, *_FIGURE_COLUMNS)


def selection_document(
    history: History,
    disclosure: Disclosure,
    span: Span,
    request: SelectionRequest,
    alphabet: Alphabet,
) -> Document:
    names = disclosure.people.name
    name_ranks = alphabetical_ranks(names, np.arange(len(names)), alphabet)
    selection = Selection(history, disclosure, span, request, name_ranks)
    near_misses = list(selection.near_misses())
    sections = [
        Section(phrase("selection.criteria"), list(_state_criteria(history, span, request))),
        _selected_section(selection),
        _missed_section(near_misses),
    ]
    warnings = Problems()
    if undecided := selection.undecided:
        lead = phrase("selection.undecided_lead", count=len(undecided))
        heading = phrase("selection.undecided")
        sections.append(short_section(undecided, _MISSED_COLUMNS, lead, heading))
    for column, code in (("club", "club-unknown"), ("region", "region-unknown")):
        if (text := getattr(request, column)) and not find_places(history.people, column, text):
            warnings.warn(code, text=text, names=list_places(disclosure.people, column))
    officers_warnings = Problems()
    if request.places and selection.unnamed_count:
        officers_warnings.warn("team-has-unnamed-player", count=selection.unnamed_count)
    return Document(
        title=phrase("selection.title", month=span.last),
        file_stem=f"selection-{span.last}",
        sentences=[],
        parts=[Part(type_phrase(request.type), sections)],
        tables=[selection.selected, MissedTable.concat([*near_misses, undecided])],
        warnings=warnings.items,
        officers_warnings=officers_warnings.items,
    )


def _state_criteria(history: History, span: Span, request: SelectionRequest) -> Iterator[Phrase]:
    yield phrase("selection.on_list", month=span.last)
    if request.born_from and request.born_from == request.born_to:
        yield phrase("selection.born_in", year=request.born_from)
    elif request.born_from and request.born_to:
        yield phrase("selection.born_between", first=request.born_from, last=request.born_to)
    elif request.born_from:
        yield phrase("selection.born_from", year=request.born_from)
    elif request.born_to:
        yield phrase("selection.born_to", year=request.born_to)
    if request.sex:
        yield phrase(f"selection.sex_{request.sex}")
    for column in ("club", "region"):
        if text := getattr(request, column):
            names = find_places(history.people, column, text) or [text]
            yield phrase(f"selection.{column}", names=names)
    if request.min_games:
        yield phrase("selection.min_games", count=request.min_games)
    yield phrase(f"selection.by_{request.by}")
    if request.places:
        yield phrase("selection.places", count=request.places)
    list_count = len(span.months)
    yield phrase("selection.span", count=list_count, lists=span.words)
    if list_count < request.months:
        yield phrase("selection.fewer_lists", count=request.months)


def _selected_section(selection: Selection) -> Section:
    selected = selection.selected
    lead = phrase("selection.selected_lead", count=len(selected))
    row_count = setting("selection", "rows_shown")
    section = short_section(selected, _SELECTED_COLUMNS, lead, row_count=row_count)
    if not len(selected):
        return replace(section, sentences=[phrase("committee.nobody")])
    if 0 < selection.request.places < len(selected):
        section.sentences.append(phrase("selection.tie_for_last"))
    if idle_count := int((selected.games == 0).sum()):
        section.sentences.append(phrase("selection.idle", count=idle_count))
    return section


def _missed_section(near_misses: list[MissedTable]) -> Section:
    """Shows the first few for each reason, so that a common one does not crowd out the others."""
    heading = phrase("selection.missed")
    count = sum(map(len, near_misses))
    if not count:
        return Section(heading, [phrase("selection.nobody_missed")])
    row_count = setting("selection", "missed_for_each_reason")
    shown = MissedTable.concat([table.rows(slice(row_count)) for table in near_misses])
    sentences = [phrase("selection.missed_lead")]
    if len(shown) < count:
        sheet = phrase(f"committee_sheet.{MissedTable.file_stem}")
        sentences.append(phrase("committee.first_rows", shown=len(shown), count=count, sheet=sheet))
    return Section(heading, sentences, listing=Listing(shown, _MISSED_COLUMNS))
