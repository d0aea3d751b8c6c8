"""The register: everyone whom the federation knows, a grid to edit them in, and adding a person."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.publishing import check_folder_unchanged
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.register import undoing
from processor.jobs.register.editing import (
    FORM_FIELDS,
    BadFields,
    Timing,
    editing_register,
    find_namesakes,
    form_values,
)
from processor.jobs.register.people import KnownPerson, PersonKind, search_people
from processor.model.codes import RATING_TYPES
from processor.model.federation import MEMBER, NOT_MEMBER
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.web.pages.corrections import redirect_after_edit
from processor.web.pages.people.forms import (
    FORM_NOT_SAVED,
    load_people,
    next_period,
    read_cells,
    read_opened_cells,
    read_timing,
    redirect_after_save,
)
from processor.web.paging import current_url, paginate
from processor.web.request_context import current_federation, federation_blueprint, request_value

pages = federation_blueprint("register")

_GRID_FIELDS = (
    "name",
    "member",
    "birth_year",
    "sex",
    "title",
    "federation",
    "club",
    "region",
    "hidden",
)
_GUEST_FIELDS = ("hidden",)  # Any other detail would make a guest a player of ours.


@dataclass(frozen=True)
class _GridRow:
    person: KnownPerson
    opened: dict[str, str]  # The row held these when the page was first shown.
    cells: dict[str, str]


def found_people() -> list[KnownPerson]:
    """Returns the people whom the URL's search and filter let through."""
    kind = request.args.get("kind")
    people = (person for person in load_people() if not kind or kind in person.kinds)
    return search_people(people, request.args.get("q", "").strip())


def _fields_of(person: KnownPerson) -> tuple[str, ...]:
    return _GUEST_FIELDS if person.is_guest else _GRID_FIELDS


def _opened_row(person: KnownPerson) -> _GridRow:
    values = form_values(current_federation(), person.details)
    cells = {field: values[field] for field in _fields_of(person)}
    return _GridRow(person, cells, cells)


def _render_register(rows: list[_GridRow] | None = None, failure: BadFields | None = None) -> str:
    federation = current_federation()
    everyone = load_people()
    page = paginate(found_people())
    if rows is None and request.args.get("edit"):
        rows = list(map(_opened_row, page.items))
    counts = Counter(kind for person in everyone for kind in person.kinds)
    rating_types = {rating_type for person in everyone for rating_type in person.ratings}
    return render_template(
        "register.html",
        page=page,
        rows=rows,
        grid_fields=_GRID_FIELDS,
        faults=failure.problems_by_field if failure else {},
        everyone_count=len(everyone),
        counts={kind: counts[kind] for kind in PersonKind if counts[kind]},
        rating_types=[rating_type for rating_type in RATING_TYPES if rating_type in rating_types],
        next_period=next_period(),
        folder_digest=folder_digest(federation),
        undo_key=undoing.undo_key(federation),
    )


@pages.get("/register")
def people() -> ResponseReturnValue:
    return _render_register()


def _read_grid() -> list[_GridRow]:
    people_by_id = {person.details.id: person for person in load_people()}
    rows = []
    for number, player_id in enumerate(request.form.getlist("id"), 1):
        person = people_by_id.get(player_id)
        opened = read_opened_cells(_GRID_FIELDS, f"{number}-")
        cells = read_cells(opened, opened, f"{number}-")
        if person and (cells == opened or opened.keys() <= set(_fields_of(person))):
            rows.append(_GridRow(person, opened, cells))
        elif cells != opened:
            # The player was merged into another after the page was shown.
            raise refusal("out-of-date")
    return rows


@pages.post("/register")
def save() -> ResponseReturnValue:
    """Saves the cells of the grid that were changed."""
    federation = current_federation()
    rows = _read_grid()
    timing = read_timing()
    stale_before = folder_status(federation).stale_months
    try:
        with editing_register(federation, timing) as editor:
            for row in rows:
                editor.edit(row.person.details, row.cells, row.opened)
    except BadFields as failure:
        return _render_register(rows, failure), FORM_NOT_SAVED
    return redirect_after_save(editor.is_saved, timing, stale_before, current_url(edit=""))


@pages.post("/register/members")
def mark_members() -> ResponseReturnValue:
    """Marks all who were found, on every page, as members or as not."""
    federation = current_federation()
    cells = {"member": MEMBER if request_value("member") == MEMBER else NOT_MEMBER}
    players = [person.details for person in found_people() if not person.is_guest]
    timing = read_timing()
    stale_before = folder_status(federation).stale_months
    with editing_register(federation, timing) as editor:
        check_folder_unchanged(federation, request_value("stamp"))
        for player in players:
            editor.edit(player, cells)
    return redirect_after_save(editor.is_saved, timing, stale_before, url_for(".people"))


@pages.post("/register/undo")
def undo() -> ResponseReturnValue:
    federation = current_federation()
    stale_before = folder_status(federation).stale_months
    undoing.undo_save(federation, request_value("key"))
    return redirect_after_edit(stale_before, url_for(".people"), phrase("people.undone"))


def _render_new_person(cells: dict[str, str], **context: Any) -> str:
    defaults: dict[str, Any] = {"faults": {}, "namesakes": []}
    return render_template("new_person.html", cells=cells, **(defaults | context))


@pages.get("/register/new")
def new_person() -> ResponseReturnValue:
    cells = dict.fromkeys(("id", *FORM_FIELDS), "")
    return _render_new_person(cells | {"member": MEMBER})


@pages.post("/register/new")
def add() -> ResponseReturnValue:
    """Adds a person, once the officer has seen any namesakes, or completes one of those."""
    federation = current_federation()
    cells = {field: request_value(field) for field in ("id", *FORM_FIELDS)}
    everyone = load_people()
    namesakes = find_namesakes(everyone, cells["name"])
    same_id = request_value("same")
    same = next((person.details for person in namesakes if person.details.id == same_id), None)
    is_answered = "same" in request.form and request_value("asked") == cells["name"]
    if namesakes and not is_answered:
        return _render_new_person(cells, namesakes=namesakes), FORM_NOT_SAVED
    stale_before = folder_status(federation).stale_months
    try:
        with editing_register(federation, Timing(next_period(), True), everyone) as editor:
            if same:
                editor.complete(same, cells)
            else:
                player_id = editor.add(cells)
    except BadFields as failure:
        page = _render_new_person(cells, faults=failure.faults, namesakes=namesakes)
        return page, FORM_NOT_SAVED
    notice = (
        phrase("app.saved") if same else phrase("people.added", name=cells["name"], id=player_id)
    )
    return redirect_after_edit(stale_before, url_for(".people", q=cells["name"]), notice)
