"""Splitting a player who is really two, event by event."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import count, filterfalse
from typing import Any

from processor.jobs.corrections.register import add_or_merge_row, save_register
from processor.jobs.corrections.rehearsal import rehearse
from processor.jobs.federation.answering import add_decisions, saved_decisions
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import CachedInputs, check_federation_month, read_month
from processor.jobs.federation.replay import replay
from processor.jobs.federation.status import folder_status
from processor.jobs.reading import reader_context_for
from processor.jobs.register.appearances import EventRow, event_rows, months_played, resolve_month
from processor.jobs.register.people import PeopleLookup
from processor.jobs.register.splits import ADDED_NAME, ADDED_PERSON, HID_PERSON, set_aside_answers
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.loaders.cells.values import (
    IMPOSSIBLE_YEAR,
    CellParsers,
    UnreadableCell,
    parse_player_id,
    parse_text,
)
from processor.model.decisions import IDENTITY_DECISIONS, Decision, DecisionKind, SplitMark
from processor.model.federation import RegisterEntry, is_id
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.options import Progress, UnlistedPolicy
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal
from processor.model.resolved import ResolvedMonth
from processor.resolve.answers.targets import decision_key, pin_to_event
from processor.resolve.decisions import is_local_id, make_local_id
from processor.text.names.folding import name_key, strip_title


def describe_new_person(people: PeopleLookup, name: str, year: str, typed_id: str) -> RegisterEntry:
    """Reads what a form says of a new person. Without an ID they get one of ours."""
    if not name:
        raise refusal("cannot-be-blank", column=phrase("column.name"))
    context = reader_context_for(people.federation.reading_options)

    def parse_year(cell: str) -> int:
        birth_year = CellParsers(context.vocabulary).parse_typed_birth_year(cell)
        if birth_year == IMPOSSIBLE_YEAR or birth_year > date.today().year:
            raise UnreadableCell("birth_year")
        return birth_year

    values: list[Any] = []
    for cell, parse in ((typed_id, parse_player_id), (name, parse_text), (year, parse_year)):
        try:
            values.append(parse(cell))
        except UnreadableCell as fault:
            context.report_bad_cell(NOWHERE, cell, fault.expected)
    context.problems.stop_on_errors()
    person = RegisterEntry(*values)
    if holder := people.find(person.id):
        raise refusal("split-id-taken", id=person.id, name=holder.name)
    ids = (make_local_id("L", name_key(person.name), *["split"] * turn) for turn in count())
    return replace(person, id=person.id or next(filterfalse(people.find, ids)))


def select_rows(
    people: PeopleLookup,
    player: RegisterEntry,
    rows_by_event: Mapping[str, list[EventRow]],
    ticked_events: Collection[str],
) -> tuple[list[EventRow], list[EventRow]]:
    """Returns the rows that move and those that stay. It refuses what plainly cannot be split."""
    if not rows_by_event.keys() >= set(ticked_events):
        raise refusal("out-of-date")
    if not ticked_events:
        raise refusal("split-no-events")
    all_rows = [row for rows in rows_by_event.values() for row in rows]
    ticked_rows = [row for key in dict.fromkeys(ticked_events) for row in rows_by_event[key]]
    # The player began under an ID of ours, and only a file has given them their present one.
    has_gained_id = all_rows[0].player_id != player.id and is_local_id(all_rows[0].player_id)
    rows_with_id = [row for row in all_rows if row.written.id == player.id]
    is_id_ticked = rows_with_id and all(row in ticked_rows for row in rows_with_id)
    if has_gained_id and is_id_ticked and player.id not in people.federation.register:
        raise refusal("split-leaves-nothing", id=player.id)
    return ticked_rows, [row for row in all_rows if row not in ticked_rows]


@dataclass(frozen=True)
class Split:
    """Gives some of a player's events to another person."""

    people: PeopleLookup
    player: RegisterEntry
    other: RegisterEntry
    rows: list[EventRow]  # These become the other person's.
    kept_rows: list[EventRow]
    # The officer has said whether these people join the list at the rating that a file prints.
    rated_ids: frozenset[str] = frozenset()
    unrated_ids: frozenset[str] = frozenset()

    @property
    def is_other_new(self) -> bool:
        return self.other.id not in self.people.by_id

    @property
    def hides_other(self) -> bool:
        is_hidden = self.people.federation.hiding.has_any
        return is_hidden(*self.people.ids_of(self.player.id)) and not is_hidden(self.other.id)

    def run(self, digest: str, mode: ReplayMode, progress: Progress) -> ReplayResult:
        """Makes the lists again with the split, if the folder still has this digest."""
        federation = self.people.federation.with_progress(progress)
        return rehearse(federation, digest, mode, lambda copy: _Splitter(self, copy).split())


def _written_name(row: EventRow) -> str:
    return row.written.name or row.written.id


def _names_by_key(rows: list[EventRow]) -> dict[str, str]:
    """Returns the rows' names as the register can hold them: a semicolon would split one in two."""
    names = (strip_title(row.written.name).replace(";", ",") for row in rows)
    return {name_key(name): name for name in names if name and not is_id(name)}


class _Splitter:
    """Goes through the months in a copy of the folder, and answers for the rows that need it."""

    def __init__(self, split: Split, copy: Federation) -> None:
        self.plan = split
        self.copy = copy
        self.progress = copy.options.progress
        self.people = split.people
        self.first_month = min(row.period for row in split.rows)
        self.ids_by_person = {
            person.id: self.people.ids_of(person.id) for person in (split.player, split.other)
        }
        self.names_by_person = {person.id: person.name for person in (split.player, split.other)}
        self.months_played = {
            month for person in self.ids_by_person for month in months_played(self.people, person)
        }
        self.seen_ids: set[str] = set()
        self.mark = SplitMark(split.player.id, split.other.id, self._register_additions())

    def _register_additions(self) -> tuple[str, ...]:
        other_id = self.plan.other.id
        earlier_record = self.copy.month_record(self.first_month.previous)
        is_known_by_then = earlier_record and other_id in earlier_record.known_ids
        registered = self.copy.register_for(self.first_month).get(other_id)
        additions = {
            ADDED_PERSON: self.plan.is_other_new,
            # Otherwise they would come on the list under the name in the row.
            ADDED_NAME: not is_known_by_then and not (registered and registered.name),
            HID_PERSON: self.plan.hides_other,
        }
        return tuple(addition for addition, is_made in additions.items() if is_made)

    def split(self) -> ReplayResult:
        self._add_register_rows()
        status = folder_status(self.copy)
        start = min([self.first_month, *status.stale_months])
        results = []
        for period in sorted({*status.published_months, *self.months_played}):
            if period >= self.first_month and period in self.months_played:
                self._answer_month(period)
            if period >= start and period in status.published_months:
                results.append(replay(self.copy, period, period, ReplayMode.REPLACE))
        if self.plan.player.id not in self.seen_ids:
            raise refusal("split-leaves-nothing", id=self.plan.player.id)
        months = {month.period: month for result in results for month in result.months}
        amendments = [amendment for result in results for amendment in result.amendments]
        return ReplayResult(list(months.values()), is_published=True, amendments=amendments)

    def _add_register_rows(self) -> None:
        """Gives each person the spellings that they share, so that such a name is asked about."""
        plan = self.plan
        additions = self.mark.additions
        moved_names = _names_by_key(plan.rows)
        kept_keys = _names_by_key(plan.kept_rows).keys()
        shared_names = {key: name for key, name in moved_names.items() if key in kept_keys}
        player_row = self._row_with_spellings(plan.player, shared_names)
        other_row = replace(
            self._row_with_spellings(plan.other, moved_names),
            name=plan.other.name if ADDED_NAME in additions else "",
            birth_year=plan.other.birth_year if ADDED_PERSON in additions else 0,
            hidden=HID_PERSON in additions,
        )
        rows = add_or_merge_row(self.copy.register_rows, player_row)
        save_register(self.copy, add_or_merge_row(rows, other_row))
        self.copy = self.copy.fresh_copy()

    def _row_with_spellings(self, person: RegisterEntry, names: dict[str, str]) -> RegisterEntry:
        known_names = [person.name, *self.copy.register.get(person.id, person).aliases]
        new_keys = sorted(names.keys() - set(map(name_key, known_names)))
        aliases = tuple(names[key] for key in new_keys)
        return RegisterEntry(person.id, aliases=aliases, since=self.first_month)

    def _answer_month(self, period: Month) -> None:
        before = resolve_month(self.people.federation, period, self.progress)
        if not before:
            raise refusal("correction-first")
        person_by_row = self._rightful_owners(before)
        inputs = read_month(self.copy, period)
        saved_before = saved_decisions(self.copy, period)

        moved_rows = [row for row in self.plan.rows if row.period == period]
        self._answer_rows(period, dict.fromkeys(moved_rows, self.plan.other.id), inputs)
        after = self._resolve(period, inputs)
        # With two people of one name, a row that was plain may now be in doubt, or go astray.
        if stray_rows := self._find_strays(person_by_row, after):
            self._answer_rows(period, stray_rows, inputs)
            after = self._resolve(period, inputs)
        if stray_rows := self._find_strays(person_by_row, after):
            raise refusal("split-rows-alike", event=next(iter(stray_rows)).event.name)
        all_ids = [player_id for ids in self.ids_by_person.values() for player_id in ids]
        their_entries = {row.entry for row in person_by_row}
        for row in event_rows(after, all_ids):
            if row.entry not in their_entries:  # It was a third person's.
                raise refusal("split-rows-alike", event=row.event.name)
        self.seen_ids.update(after.identified.players.id[~after.identified.is_guest].tolist())
        self._set_aside_overruled(saved_before, before, after)

    def _rightful_owners(self, month: ResolvedMonth) -> dict[EventRow, str]:
        """Returns whose each of the two people's rows is to be."""
        plan = self.plan
        moved_rows = [row for row in plan.rows if row.period == month.period]
        person_by_row = {
            row: person_id
            for person_id, ids in self.ids_by_person.items()
            for row in event_rows(month, ids)
        }
        moved_keys = {row.event_key for row in moved_rows}
        for row, person_id in person_by_row.items():
            if person_id == plan.other.id and row.event_key in moved_keys:
                raise refusal("split-both-played", name=plan.other.name, event=row.event.name)
        return person_by_row | dict.fromkeys(moved_rows, plan.other.id)

    def _resolve(self, period: Month, inputs: CachedInputs) -> ResolvedMonth:
        result = check_federation_month(self.copy, period, inputs).check_result
        if not result.month:
            raise Refusal(*result.problems)
        return result.month.resolved

    def _find_strays(
        self, person_by_row: dict[EventRow, str], month: ResolvedMonth
    ) -> dict[EventRow, str]:
        entries_by_person = {
            person_id: {row.entry for row in event_rows(month, ids)}
            for person_id, ids in self.ids_by_person.items()
        }
        # A row with one person's ID is astray too if that ID has been handed to the other.
        owners = {key: person for person, ids in self.ids_by_person.items() for key in ids}
        for decision in month.decisions_to_carry_over:
            new_owner = owners.get(decision.value)
            is_handed_over = new_owner and new_owner != owners.get(decision.id, new_owner)
            if decision.kind is DecisionKind.SAME_PERSON and new_owner and is_handed_over:
                entries_by_person[new_owner].clear()
        return {
            row: person_id
            for row, person_id in person_by_row.items()
            if row.entry not in entries_by_person[person_id]
        }

    def _answer_rows(
        self, period: Month, person_by_row: dict[EventRow, str], inputs: CachedInputs
    ) -> None:
        lists = inputs.inputs.lists
        listed_ids = {player_id for supplied in lists for player_id in supplied.players.id.tolist()}
        decisions = []
        for row, person_id in person_by_row.items():
            ids = self.ids_by_person[person_id]
            # A person goes by the ID that they have in this month, since a later one is not known.
            listed_id = next(filter(listed_ids.__contains__, ids), "")
            new_id = row.player_id if row.player_id in ids else person_id
            kind = DecisionKind.IS if listed_id else DecisionKind.NEW_PLAYER
            if lists and not listed_id and self._joins_at_rating(row, person_id):
                kind = DecisionKind.RATED_PLAYER
            decision = Decision(
                kind,
                name=_written_name(row),
                id=listed_id or new_id,
                event=row.event.address,
                number=row.number,
                reason=str(replace(self.mark, is_moved=row in self.plan.rows)),
            )
            decisions.append(pin_to_event(decision, inputs.inputs.games.events))
        if decisions:
            add_decisions(self.copy, period, decisions)

    def _joins_at_rating(self, row: EventRow, person_id: str) -> bool:
        """Says whether a newcomer starts at the row's rating. It may be the other one's."""
        rules = self.copy.rules_for(row.period).edition_for_list(row.event.list_type, row.period)
        has_standing_answer = self.copy.settings.unlisted in (
            UnlistedPolicy.RATED,
            UnlistedPolicy.UNRATED,
        )
        if has_standing_answer or row.written.rating < max(rules.floor.rating, 1):
            return False
        if person_id not in self.plan.rated_ids | self.plan.unrated_ids:
            name = self.names_by_person[person_id]
            rating = row.written.rating
            event = row.event.name
            raise refusal("split-start", id=person_id, name=name, rating=rating, event=event)
        return person_id in self.plan.rated_ids

    def _set_aside_overruled(
        self, saved_before: list[Decision], before: ResolvedMonth, after: ResolvedMonth
    ) -> None:
        """Moves the answers that the split has put out of use to `kept/`, until it is undone."""
        period = before.period
        lost_keys = set(map(decision_key, before.decisions_used))
        lost_keys -= set(map(decision_key, after.decisions_used))
        overruled = [
            decision
            for decision in saved_before
            if decision.kind in IDENTITY_DECISIONS and decision_key(decision) in lost_keys
        ]
        set_aside_answers(self.copy, period, overruled, self.mark)
