"""What the register changes in a month's public files: players' details, and who is listed."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from processor.jobs.federation.federation import Federation
from processor.model.arrays import NO_ROW, Array, find_positions, object_array
from processor.model.codes import RATING_TYPES
from processor.model.federation import (
    MEMBER,
    ListedPlayers,
    Register,
    build_register,
    membership,
    rows_in_force,
)
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import ReportTable, blank_zeros, fill_blanks
from processor.model.report.public import UncensoredMonth
from processor.model.report.tables import PlayerTable
from processor.report.ratings import ranks_of_sorted
from processor.resolve.identity.register import apply_register

_Table = TypeVar("_Table", bound=ReportTable)
_ID_COLUMN_BY_NAME_COLUMN = {"name": "id", "opponent_name": "opponent_id"}


@dataclass(frozen=True)
class RegisterView:
    """The register as it bears on one published month."""

    details: Register = field(default_factory=dict)  # These take the place of the report's.
    membership: dict[str, str] = field(default_factory=dict)  # It is empty if all are listed.

    def applied_to(self, month: UncensoredMonth) -> UncensoredMonth:
        """Returns the month with today's details, and only the members on its lists."""
        if self.details:
            month = _with_details(month, self.details)
        members = self.select_members(month)
        return month if members is None else _with_lists_of(month, members)

    def select_members(self, month: UncensoredMonth) -> Players | None:
        """Returns the month's members, or None if it has none, and so shows everyone."""
        if not self.membership:
            return None
        # A member may have got a real ID since they were marked.
        former_ids = month.former_ids
        marks = {
            former_ids[old]: self.membership[old] for old in self.membership.keys() & former_ids
        }
        marks |= self.membership
        is_member = [marks.get(player_id) == MEMBER for player_id in month.players.id]
        return month.players.rows(np.array(is_member, bool)) if any(is_member) else None


def view_register(federation: Federation) -> dict[Month, RegisterView]:
    """Returns each published month's view. It has only the details that its report may lack."""
    rows = federation.register_rows
    is_limited = federation.settings.public_players == ListedPlayers.MEMBERS
    views = {}
    for period in federation.folder.published_months():
        record = federation.month_record(period)
        current_rows = rows_in_force(rows, period)
        changed_rows = set(current_rows).symmetric_difference(record.register if record else ())
        changed_ids = {row.id for row in changed_rows}
        details = build_register(row for row in current_rows if row.id in changed_ids)
        marks = membership(rows, period) if is_limited else {}
        # A list from before anyone was marked as a member shows everyone.
        views[period] = RegisterView(details, marks if MEMBER in marks.values() else {})
    return views


def _with_details(month: UncensoredMonth, register: Register) -> UncensoredMonth:
    players = apply_register(month.players, register).players
    # The report's national IDs tell which of its IDs must not be shown.
    players = replace(players, national_id=month.players.national_id)
    listed_players = players.rows(find_positions(players.id, month.rating_list.id))
    rating_list = replace(
        month.rating_list,
        name=listed_players.name,
        federation=listed_players.federation,
        sex=listed_players.sex,
        title=listed_players.title,
        club=listed_players.club,
        region=listed_players.region,
        birth_year=blank_zeros(listed_players.birth_year),
    )
    names_by_id = {entry.id: entry.name for entry in register.values() if entry.name}
    tables = month.tables
    tables = replace(
        tables,
        games=_with_names(tables.games, names_by_id),
        changes=_with_names(tables.changes, names_by_id),
        first_ratings=_with_names(tables.first_ratings, names_by_id),
        pending=_with_names(tables.pending, names_by_id),
        first_rating_games=_with_names(tables.first_rating_games, names_by_id),
    )
    return replace(month, players=players, rating_list=rating_list, tables=tables)


def _with_names(table: _Table, names_by_id: dict[str, str]) -> _Table:
    """Returns any table with these names for its players and their opponents."""
    new_columns = {
        name_column: object_array(
            map(names_by_id.get, getattr(table, id_column), getattr(table, name_column))
        )
        for name_column, id_column in _ID_COLUMN_BY_NAME_COLUMN.items()
        if hasattr(table, name_column)
    }
    return replace(table, **new_columns)


def _with_lists_of(month: UncensoredMonth, members: Players) -> UncensoredMonth:
    """Leaves everyone else off the lists and the news, and ranks the members among themselves.

    The games stay, so the others are still seen as opponents and in the events' results.
    """

    def members_in(table: _Table) -> _Table:
        return table.rows(find_positions(members.id, table[PlayerTable.id]) != NO_ROW)

    rating_list = members_in(month.rating_list)
    ranks: Array = np.zeros(len(rating_list), int)
    for rating_type in RATING_TYPES:
        is_of_type = rating_list.type == rating_type
        ranks[is_of_type] = ranks_of_sorted(fill_blanks(rating_list.rating)[is_of_type])
    tables = replace(
        month.tables,
        changes=members_in(month.tables.changes),
        first_ratings=members_in(month.tables.first_ratings),
        pending=members_in(month.tables.pending),
    )
    return replace(month, rating_list=replace(rating_list, rank=ranks), tables=tables)
