"""Adding people and changing their details, any number in one step, which can be undone."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from processor.archive.federation.register import parse_register_cells
from processor.archive.privacy.hidden import forget_hidden
from processor.jobs.corrections.register import add_or_merge_row, drop_aliases, save_register
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_status
from processor.jobs.reading import reader_context_for
from processor.jobs.register.people import (
    KnownPerson,
    PersonKind,
    published_people,
    with_corrections,
)
from processor.jobs.register.player_rows import LIST_DETAILS, PlayerRows
from processor.jobs.register.undoing import undoable
from processor.model.federation import (
    DISPLAY_DETAILS,
    PLAYER_DETAILS,
    Register,
    RegisterEntry,
    build_register,
)
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, Refusal, refusal
from processor.model.report.privacy import bare_id
from processor.resolve.decisions import is_local_id, make_local_id
from processor.resolve.identity.register import index_people
from processor.resources import setting
from processor.text.names.folding import name_key
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock

FORM_FIELDS = (*LIST_DETAILS, "fide_id", "national_id", "aliases", "member", "hidden")
Cells = Mapping[str, Any]  # The keys are fields, and the values are as they were typed.


class BadFields(Refusal):
    """Some fields of a form are wrong, and so nothing was saved."""

    def __init__(self, problems_by_field: dict[tuple[str, str], Problem]) -> None:
        super().__init__(*problems_by_field.values())
        # A key is a player's ID, or a blank for a new person, and a field.
        self.problems_by_field = problems_by_field
        # A form about one person needs only the fields.
        self.faults = {field: fault for (_, field), fault in problems_by_field.items()}


@dataclass(frozen=True)
class Timing:
    """The lists for which a change holds."""

    since: Month | None = None  # This is the next list. Without it, the change holds for all.
    shows_at_once: bool = False  # Whatever moves no rating holds for the latest list too.

    def start_of(self, field: str) -> Month | None:
        moves_no_rating = field in DISPLAY_DETAILS or field == "member"
        if self.since and self.shows_at_once and moves_no_rating:
            return self.since.previous
        return self.since


def form_values(federation: Federation, player: RegisterEntry) -> dict[str, str]:
    """Returns what the form for a player's details holds when it is opened."""
    registered = with_corrections(federation, player, [player.id, *player.duplicates])
    rows = [row for row in federation.rows_by_id.get(player.id, ()) if not row.duplicates]
    aliases = dict.fromkeys(alias for row in rows for alias in row.aliases if alias != player.name)
    national_ids = [row.national_id for row in rows if row.national_id]
    return {
        **{name: str(getattr(player, name) or "") for name in LIST_DETAILS},
        "fide_id": registered.fide_id,
        "national_id": national_ids[-1] if national_ids else "",
        "aliases": "; ".join(aliases),
        "member": registered.member,
        "hidden": "yes" if registered.hidden else "",
    }


class RegisterEditor:
    """Collects changes to the register, and the fields that are wrong."""

    def __init__(
        self, federation: Federation, timing: Timing, people: Iterable[KnownPerson]
    ) -> None:
        self.federation = federation
        self.timing = timing
        self.problems_by_field: dict[tuple[str, str], Problem] = {}
        self.is_saved = False
        self._people = people
        self._rows_by_id = dict(federation.rows_by_id)
        self._published = published_people(federation).details_by_id
        self._context = reader_context_for(federation.reading_options)
        self._added_ids: set[str] = set()
        self.shown_ids: set[str] = set()  # These were hidden, and are now shown on purpose.

    @property
    def rows(self) -> list[RegisterEntry]:
        return [row for rows in self._rows_by_id.values() for row in rows]

    @cached_property
    def _recorded_register(self) -> Register:
        months = self.federation.folder.published_months()
        record = self.federation.month_record(months[-1]) if months else None
        return build_register(record.register) if record else {}

    @cached_property
    def _owners_by_id(self) -> dict[str, RegisterEntry]:
        """Returns the player whom each ID in use stands for."""
        owners = dict(self._published)
        for entry in self.federation.register.values():
            owner = entry if entry.name else owners.get(entry.id, entry)
            owners |= dict.fromkeys([entry.id, *entry.other_ids], owner)
        for person in self._people:
            if not person.is_guest:
                details = person.details
                owners |= dict.fromkeys([details.id, *details.duplicates], details)
        return owners

    @cached_property
    def _newcomer_names(self) -> dict[str, str]:
        """Returns, by key, the names of those whose games a new namesake would take."""
        return {
            name_key(person.details.name): person.details.name
            for person in self._people
            if PersonKind.NEWCOMER in person.kinds and is_local_id(person.details.id)
        }

    def _report(self, form_id: str, field: str, failure: Refusal) -> None:
        self.problems_by_field[form_id, field] = failure.problems[0]

    def _parse(self, form_id: str, cells: Cells) -> dict[str, Any]:
        """Returns the values of the cells that can be read, and reports the others."""
        values, expected_by_field = parse_register_cells(cells, self._context.vocabulary)
        for field, expected in expected_by_field.items():
            self._context.report_bad_cell(NOWHERE, cells[field], expected)
            self.problems_by_field[form_id, field] = self._context.problems.items[-1]
        if values.get("name") == "":
            self._report(form_id, "name", refusal("cannot-be-blank", column=phrase("column.name")))
            del values["name"]
        return values

    def _claim_ids(self, form_id: str, old: RegisterEntry, new: RegisterEntry) -> None:
        """Takes the other IDs that a player gains, and reports any that is somebody else's."""
        for player_id in sorted(set(new.other_ids) - set(old.other_ids)):
            owner = self._owners_by_id.setdefault(player_id, new)
            if owner.id != new.id:
                field = "fide_id" if player_id == new.fide_id else "aliases"
                failure = refusal("id-taken", id=player_id, name=owner.name or owner.id)
                self._report(form_id, field, failure)

    def edit(self, player: RegisterEntry, cells: Cells, opened_with: Cells | None = None) -> None:
        """Takes the cells that differ from what the form held, so an old page undoes nothing."""
        old_cells = {**form_values(self.federation, player), **(opened_with or {})}
        changed_cells = {name: cell for name, cell in cells.items() if cell != old_cells[name]}
        values = self._parse(player.id, changed_cells)
        if not values:
            return
        entry = self.federation.register.get(player.id, player)
        ids = dict.fromkeys([player.id, *entry.duplicates, *player.duplicates])
        rows = [row for player_id in ids for row in self._rows_by_id.pop(player_id, ())]
        published = self._published.get(player.id)
        editor = PlayerRows(player, rows, published, self._recorded_register.get(player.id))
        for field, value in values.items():
            editor.since = self.timing.start_of(field)
            if field == "aliases":
                editor.set_aliases(self._parse(player.id, {field: old_cells[field]})[field], value)
            elif field == "hidden":
                editor.set_hidden(value)
            else:
                editor.set_detail(field, value)
        if "aliases" in values or "fide_id" in values:
            self._claim_ids(player.id, editor.old_entry, editor.entry)
        for row in editor.rows:
            self._add_row(row)
        if values.get("hidden") is False:
            self._show([*ids, *entry.other_ids])

    def _show(self, ids: list[str]) -> None:
        """Ends any hiding by a row that is lost, or whose ID has lost its leading zeros."""
        self.shown_ids.update(ids)
        bare_ids = set(map(bare_id, ids))
        for row_id in self.federation.hidden_ids:
            if bare_id(row_id) in bare_ids:
                rows = self._rows_by_id.get(row_id, [])
                self._rows_by_id[row_id] = [replace(row, hidden=False) for row in rows]

    def _add_row(self, row: RegisterEntry) -> None:
        self._rows_by_id[row.id] = add_or_merge_row(self._rows_by_id.get(row.id, ()), row)

    def add(self, cells: Cells) -> str:
        """Adds a person, and returns their ID. If the cells give none, it is one of ours."""
        values = self._parse(
            "", {"name": "", **{field: cell for field, cell in cells.items() if cell}}
        )
        player_id = values.pop("id", "") or self._free_local_id(values.get("name", ""))
        row = RegisterEntry(player_id, **values)
        owner = self._owners_by_id.setdefault(player_id, row)
        if owner is not row and (owner.name or player_id in self._published):
            self._report("", "id", refusal("id-taken", id=player_id, name=owner.name or owner.id))
        if newcomer_name := self._newcomer_names.get(name_key(row.name)):
            self._report("", "name", refusal("newcomer-name-taken", name=newcomer_name))
        self._claim_ids("", RegisterEntry(player_id), row)
        self._add_row(row)
        self._added_ids.add(player_id)
        return player_id

    def _free_local_id(self, name: str) -> str:
        ids = (make_local_id("L", name_key(name), "added", number) for number in itertools.count())
        return next(player_id for player_id in ids if player_id not in self._owners_by_id)

    def complete(self, player: RegisterEntry, cells: Cells) -> None:
        """Gives a known player what was typed for a new person. They keep their name."""
        old_cells = form_values(self.federation, player)
        new_cells = {name: cell for name, cell in cells.items() if cell and name != "name"}
        spellings = [old_cells["aliases"], new_cells.get("aliases", "")]
        if name_key(cells["name"]) not in map(name_key, player.names):
            spellings.append(cells["name"].replace(";", ","))
        new_cells["aliases"] = "; ".join(filter(None, spellings))
        new_id = self._parse(player.id, {"id": new_cells.pop("id", player.id)}).get("id", player.id)
        self.edit(player, new_cells)
        if new_id not in (player.id, *player.other_ids):
            self.give_id(player, new_id)

    def give_id(self, player: RegisterEntry, new_id: str) -> None:
        """Gives a player a real ID in place of ours, on every list. A real one gains another."""
        if not is_local_id(player.id):
            row = RegisterEntry(player.id, aliases=(new_id,), since=self.timing.since)
            self._claim_ids(player.id, RegisterEntry(player.id), row)
            self._add_row(row)
            return
        owner = self._owners_by_id.setdefault(new_id, player)
        if owner.id != player.id:
            self._report(player.id, "id", refusal("id-taken", id=new_id, name=owner.name))
            return
        # It is a merge into the new ID, whose row has all the details, and so is undone as one.
        own_rows = self._rows_by_id.get(player.id, [])
        entry = build_register(own_rows).get(player.id, RegisterEntry(player.id))
        # No ID may be in the rows of two players.
        self._rows_by_id[player.id] = [
            drop_aliases(replace(row, fide_id=""), [new_id]) for row in own_rows
        ]
        details = {name: getattr(entry, name) for name in PLAYER_DETAILS}
        details["name"] = entry.name or player.name
        # The row holds for every list, so it needs the spellings that the earlier files have too.
        names = [*player.names, *entry.names, self._published.get(player.id, player).name]
        aliases = tuple(dict.fromkeys(name.replace(";", ",") for name in names if name))
        self._add_row(RegisterEntry(new_id, **details, aliases=aliases, duplicates=(player.id,)))

    def rows_to_save(self) -> list[RegisterEntry]:
        """Returns the rows. A new person is nobody in a published month, and so may need a date."""
        rows = self.rows
        published_months = self.federation.folder.published_months()
        if not self._added_ids or not published_months:
            return rows
        causes = folder_status(replace(self.federation, override_rows=tuple(rows))).months_by_cause
        mistaken_ids = self._added_ids & {
            player_id for cause in causes for player_id in cause.players
        }
        since = published_months[-1].next
        for player_id in mistaken_ids:
            old_rows = self.federation.rows_by_id.get(player_id, [])
            new_rows = [row for row in self._rows_by_id[player_id] if row not in old_rows]
            self._rows_by_id[player_id] = old_rows
            for row in new_rows:
                self._add_row(replace(row, since=since))
        return self.rows


@contextmanager
def editing_register(
    federation: Federation, timing: Timing, people: Iterable[KnownPerson] = ()
) -> Iterator[RegisterEditor]:
    """Locks the folder, and saves the editor's changes at the end, unless any field is wrong.

    The IDs of `people` are taken, like those of the latest list and the register.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        since = timing.since
        if since and any(month >= since for month in federation.folder.published_months()):
            raise refusal("out-of-date")
        editor = RegisterEditor(federation, timing, people)
        yield editor
        if editor.problems_by_field:
            raise BadFields(editor.problems_by_field)
        with undoable(federation):
            editor.is_saved = save_register(federation, editor.rows_to_save())
        forget_hidden(federation.folder, editor.shown_ids)
        editor.is_saved |= bool(editor.shown_ids)


def edit_player(
    federation: Federation,
    player: RegisterEntry,
    cells: Cells,
    since: Month | None = None,
    opened_with: Cells | None = None,
    shows_at_once: bool = False,
) -> bool:
    """Saves one player's changed cells, from the list `since`, and says whether there were any."""
    with editing_register(federation, Timing(since, shows_at_once)) as editor:
        editor.edit(player, cells, opened_with)
    return editor.is_saved


def find_namesakes(people: Sequence[KnownPerson], name: str) -> list[KnownPerson]:
    """Returns those who have this name, and then those whose name could be a spelling of it."""
    people = [person for person in people if not person.is_guest]
    index = index_people([person.details for person in people])
    groups = [index.find_namesakes([name])[name], *index.find_similar([name])[name]]
    rows = list(dict.fromkeys(itertools.chain(*groups)))
    return [people[row] for row in rows[: setting("matching", "register_candidates")]]
