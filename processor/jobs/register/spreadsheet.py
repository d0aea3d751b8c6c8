"""Matches the rows of a spreadsheet to the known people, and saves what the officer has seen."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from processor.archive.federation.register import parse_register_cells
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.publishing import check_folder_unchanged
from processor.jobs.reading import reader_context_for
from processor.jobs.register.editing import (
    RegisterEditor,
    Timing,
    editing_register,
    form_values,
)
from processor.jobs.register.people import KnownPerson
from processor.jobs.register.sheet_files import PeopleSheet, SheetRow
from processor.loaders.containers.grid import MAX_QUOTED_LENGTH, cell_text
from processor.model.federation import CLEARED_VALUES, MEMBER, RegisterEntry
from processor.model.phrase import Phrase, phrase
from processor.model.problems import refusal
from processor.model.report.privacy import bare_id
from processor.resolve.decisions import is_local_id
from processor.resolve.identity.register import index_people
from processor.resources import setting
from processor.text.names.folding import name_key
from processor.text.names.similarity import could_be_same_name

NEW_PERSON = " new"  # This is the choice of adding a row. No ID begins with a space.
_ID_FIELDS = ("id", "fide_id", "national_id")
_NOT_IN_NAMES = re.compile(r"[\d:]")  # A footer has these: "Total: 10 members".


class Outcome(StrEnum):
    UNCLEAR = "unclear"
    UNUSED = "unused"
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class RowPlan:
    """What one row would do."""

    row: SheetRow
    outcome: Outcome
    person: RegisterEntry | None = None
    # These are the texts before and after, by field.
    changes: dict[str, tuple[str, str]] = field(default_factory=dict)
    reason: Phrase | None = None  # This says why it is unclear or unused.
    candidates: tuple[RegisterEntry, ...] = ()
    may_be_new: bool = False

    @property
    def label(self) -> str:
        texts = [cell_text(self.row.cells.get(name, "")) for name in ("name", "id", "birth_year")]
        return " · ".join(filter(None, texts))[:MAX_QUOTED_LENGTH]


def _as_text(value: Any) -> str:
    """Returns a value as a form has it."""
    if isinstance(value, tuple):
        return "; ".join(value)
    return "yes" if value is True else str(value or "")


def _is_same_text(cell: Any, old_text: str | None) -> bool:
    return bool(old_text and cell_text(cell).split() == old_text.split())


class SheetMatcher:
    """Says what each row of a sheet would do. With `marks_members`, each is about a member."""

    def __init__(
        self,
        federation: Federation,
        people: Sequence[KnownPerson],
        sheet: PeopleSheet,
        marks_members: bool,
    ) -> None:
        self.federation = federation
        self.people = people
        self.sheet = sheet
        self._vocabulary = reader_context_for(federation.reading_options).vocabulary
        self._defaults = {"member": MEMBER} if marks_members else {}
        self._players = [person.details for person in people if not person.is_guest]
        self._guests_by_id = {
            person.details.id: person.details for person in people if person.is_guest
        }
        self._players_by_bare_id = defaultdict(list)
        self._players_by_national_id = defaultdict(list)
        for player in self._players:
            for player_id in set(map(bare_id, (player.id, *player.other_ids))):
                self._players_by_bare_id[player_id].append(player)
            self._players_by_national_id[bare_id(player.national_id)].append(player)

        values_by_row = [self._parse(row)[0] for row in sheet.rows]
        owners_by_row = list(map(self._owners_of_ids, values_by_row))
        names = [
            values.get("name", "")
            for values, owners in zip(values_by_row, owners_by_row, strict=True)
            if [owner.name for owner in owners] != [values.get("name")]
        ]
        index = index_people(self._players)
        self._namesakes = index.find_namesakes(names)
        self._similar_groups = index.find_similar(
            name for name in names if not self._namesakes[name]
        )
        plans = list(map(self._plan_row, sheet.rows, values_by_row, owners_by_row))
        self.plans = self._without_repeats(plans, values_by_row)

    def _parse(self, row: SheetRow) -> tuple[dict[str, Any], dict[str, str]]:
        cells = self._defaults | row.cells
        # A list of members may write an ID of 0, or a dash, for someone who has none.
        if not cell_text(cells.get("id", "")).strip("0-"):
            cells.pop("id", None)
        return parse_register_cells(cells, self._vocabulary)

    def _owners_of_ids(self, values: dict[str, Any]) -> list[RegisterEntry]:
        """Returns those who have any of the row's IDs. A listed ID settles the others."""
        own_id = values.get("id", "")
        if owners := own_id and self._players_by_bare_id.get(bare_id(own_id)):
            return [owner for owner in owners if owner.id == own_id] or owners
        if own_id in self._guests_by_id:
            return []
        owners = list(self._players_by_bare_id.get(bare_id(values.get("fide_id", "")), ()))
        if national_id := values.get("national_id"):
            owners += self._players_by_national_id.get(bare_id(national_id), [])
        return list(dict.fromkeys(owners))

    def _plan_row(
        self, row: SheetRow, values: dict[str, Any], owners: list[RegisterEntry]
    ) -> RowPlan:
        name = values.get("name", "")
        namesakes = [self._players[position] for position in self._namesakes[name]]

        def unclear(reason: str, candidates: Sequence[RegisterEntry], may_be_new: bool) -> RowPlan:
            most = setting("matching", "register_candidates")
            plan = RowPlan(row, Outcome.UNCLEAR, reason=phrase(f"people.unclear_{reason}"))
            return replace(
                plan, candidates=tuple(dict.fromkeys(candidates))[:most], may_be_new=may_be_new
            )

        if self._vocabulary.has_meaning(name, "totals"):
            return RowPlan(row, Outcome.UNUSED, reason=phrase("people.unused_nobody"))
        if guest := self._guests_by_id.get(values.get("id", "")):
            plan = self.plan_for(row, guest)
            return plan if plan.changes.keys() <= {"hidden"} else unclear("guest", [], True)
        if len(owners) > 1:
            return unclear("ids", owners, may_be_new=False)
        if owners:
            (owner,) = owners
            fits = any(could_be_same_name(name, known) for known in owner.names or [""])
            if not fits or (namesakes and owner not in namesakes):
                return unclear("id_and_name", [owner, *namesakes], may_be_new=False)
            return self.plan_for(row, owner)

        row_id = values.get("id") or values.get("fide_id")
        if len(namesakes) > 1:
            # The year settles it only if it is one's own, and rules out all the others.
            possible = [player for player in namesakes if not _differ_in_birth(values, player)]
            if len(possible) == 1 and possible[0].birth_year == values.get("birth_year", -1):
                namesakes = possible
        if len(namesakes) > 1:
            return unclear("namesakes", namesakes, may_be_new=True)
        if namesakes:
            (namesake,) = namesakes
            if _differ_in_birth(values, namesake):
                return unclear("birth", namesakes, may_be_new=True)
            if values.get("id") and not is_local_id(namesake.id):
                return unclear("other_id", namesakes, may_be_new=True)
            return self.plan_for(row, namesake)
        similar = [
            self._players[position] for group in self._similar_groups[name] for position in group
        ]
        similar = [
            player
            for player in similar
            if not _differ_in_birth(values, player) and (not row_id or is_local_id(player.id))
        ]
        if _NOT_IN_NAMES.search(name):
            return RowPlan(row, Outcome.UNUSED, reason=phrase("people.unused_nobody"))
        return unclear("similar", similar, may_be_new=True) if similar else self.plan_for(row, None)

    def plan_for(self, row: SheetRow, person: RegisterEntry | None) -> RowPlan:
        """Returns what a row does if it is this person's, or else a new person's."""
        values, expected_by_field = self._parse(row)
        old_texts = form_values(self.federation, person) if person else {}
        for name, expected in expected_by_field.items():
            text = cell_text(row.cells[name])
            # A list may have given the player a detail that the register would not take.
            if not _is_same_text(text, old_texts.get(name)):
                reason = phrase(
                    "people.unused_cell",
                    column=phrase(f"column.{name}"),
                    value=text[:MAX_QUOTED_LENGTH],
                    expected=phrase(f"expected.{expected}", limit=setting("limits", "text_length")),
                )
                return RowPlan(row, Outcome.UNUSED, reason=reason)
        if (
            not values.get("id")
            and values.get("fide_id")
            and (not person or is_local_id(person.id))
        ):
            values["id"] = values.pop("fide_id")
        if not person and not values.get("name"):
            return RowPlan(row, Outcome.UNUSED, reason=phrase("people.unused_nobody"))
        changes = {
            name: (old_texts.get(name, ""), _as_text(value))
            for name, value in values.items()
            if not _is_same_text(row.cells.get(name), old_texts.get(name))
            and self._is_news(person, name, value, old_texts.get(name, ""))
        }
        if not person:
            return RowPlan(row, Outcome.ADDED, changes=changes)
        if "id" in changes:
            changes["id"] = (person.id, changes["id"][1])
        if "name" in changes and not self._owners_of_ids(values):
            # The name only served to find them. Another spelling is kept, to find them next time.
            name = changes.pop("name")[1].replace(";", ",")
            if name_key(name) not in map(name_key, person.names):
                old_text, new_text = changes.get("aliases", (old_texts["aliases"],) * 2)
                changes["aliases"] = (old_text, "; ".join(filter(None, (new_text, name))))
        return RowPlan(row, Outcome.CHANGED if changes else Outcome.UNCHANGED, person, changes)

    def _is_news(self, person: RegisterEntry | None, name: str, value: Any, old_text: str) -> bool:
        """Says whether a cell's value tells anything that the person's details do not."""
        text = _as_text(value)
        if name == "hidden":
            return text != old_text
        if not text or text == old_text:
            return False
        is_cleared = value == CLEARED_VALUES.get(name)
        if is_cleared or not person:
            return bool(old_text) or not is_cleared
        if name == "national_id":
            return bare_id(text) != bare_id(person.national_id)
        if name in _ID_FIELDS:
            return bare_id(text) not in map(bare_id, (person.id, *person.other_ids))
        if name == "name" and name_key(text) == name_key(old_text):
            # Capitals, or another order of the same words, are only the sheet's style.
            return not text.isupper() and ("," in text or "," not in old_text)
        # A surname alone does not replace a whole name.
        return name != "name" or len(text.split()) > 1 or len(old_text.split()) < 2

    def _without_repeats(
        self, plans: list[RowPlan], values_by_row: list[dict[str, Any]]
    ) -> list[RowPlan]:
        """Sets aside a row that repeats another, and asks of any that share a person or an ID."""
        positions_by_claim = defaultdict(list)
        first_numbers: dict[str, int] = {}
        for position, (plan, values) in enumerate(zip(plans, values_by_row, strict=True)):
            if plan.outcome is Outcome.UNUSED:
                continue
            first_number = first_numbers.setdefault(repr(values), plan.row.number)
            if first_number != plan.row.number:
                reason = phrase("people.unused_repeat", number=str(first_number))
                plans[position] = RowPlan(plan.row, Outcome.UNUSED, reason=reason)
            elif plan.outcome is not Outcome.UNCLEAR:
                for claim in _claims(plan, values):
                    positions_by_claim[claim].append(position)
        for positions in positions_by_claim.values():
            numbers = [str(plans[position].row.number) for position in positions]
            for position in positions if len(positions) > 1 else ():
                plan = plans[position]
                plans[position] = replace(
                    plan,
                    outcome=Outcome.UNCLEAR,
                    reason=phrase("people.unclear_twice", numbers=numbers),
                    candidates=(plan.person,) if plan.person else (),
                    may_be_new=not self._owners_of_ids(values_by_row[position]),
                )
        return plans

    def leaving_out(self, numbers: Collection[str]) -> Self:
        """Returns a copy in which the new people of these rows are for the officer to choose."""
        matcher = copy(self)
        matcher.plans = [
            RowPlan(plan.row, Outcome.UNCLEAR, may_be_new=True)
            if plan.outcome is Outcome.ADDED and str(plan.row.number) in numbers
            else plan
            for plan in self.plans
        ]
        return matcher

    def plans_of(self, outcome: Outcome) -> list[RowPlan]:
        return [plan for plan in self.plans if plan.outcome is outcome]

    def _chosen_plan(self, plan: RowPlan, choice: str) -> RowPlan:
        """Returns the plan that the officer's choice makes of an unclear one."""
        if choice == NEW_PERSON and plan.may_be_new:
            return self.plan_for(plan.row, None)
        person = next((person for person in plan.candidates if person.id == choice), None)
        if not person:
            return plan
        row = plan.row
        if any(owner != person for owner in self._owners_of_ids(self._parse(row)[0])):
            # The officer has said that the row's IDs are not this person's.
            row = replace(
                row,
                cells={name: cell for name, cell in row.cells.items() if name not in _ID_FIELDS},
            )
        return self.plan_for(row, person)

    def save(self, choices: Mapping[int, str], timing: Timing, digest: str) -> list[RowPlan]:
        """Saves the rows, if the folder still has this digest, and returns what became of each.

        `choices` has an ID or NEW_PERSON for unclear rows, by number. The others are left out.
        """
        plans = [
            self._chosen_plan(plan, choices.get(plan.row.number, ""))
            if plan.outcome is Outcome.UNCLEAR
            else plan
            for plan in self.plans
        ]
        with editing_register(self.federation, timing, self.people) as editor:
            check_folder_unchanged(self.federation, digest)
            changed_ids = set()
            for plan in plans:
                if plan.outcome is Outcome.CHANGED and plan.person:
                    if plan.person.id in changed_ids:
                        raise refusal("person-twice", name=plan.person.name)
                    changed_ids.add(plan.person.id)
                if plan.outcome in (Outcome.ADDED, Outcome.CHANGED):
                    _apply(plan, editor)
        return plans


def _apply(plan: RowPlan, editor: RegisterEditor) -> None:
    # A detail is cleared by a blank in a form, and by a word in a sheet.
    cells = {
        name: "" if text == str(CLEARED_VALUES.get(name)) else text
        for name, (_, text) in plan.changes.items()
    }
    if not plan.person:
        editor.add(cells)
        return
    new_id = cells.pop("id", "")
    editor.edit(plan.person, cells)
    if new_id:
        editor.give_id(plan.person, new_id)


def _differ_in_birth(values: dict[str, Any], player: RegisterEntry) -> bool:
    year = values.get("birth_year", 0)
    return bool(year > 0 and player.birth_year and year != player.birth_year)


def _claims(plan: RowPlan, values: dict[str, Any]) -> set[object]:
    """Returns what no other row may be about: the row's person, and the IDs that it gives."""
    claims: set[object] = {
        bare_id(values[name])
        for name in ("id", "fide_id")
        if values.get(name) and name in plan.changes
    }
    if plan.person:
        return claims | {("person", plan.person.id)}
    if "id" in plan.changes:
        return claims | {bare_id(plan.changes["id"][1])}
    return {(name_key(values["name"]), values.get("birth_year"))}
