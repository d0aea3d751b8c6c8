"""Changes to a player's details in the register, and undoing them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from processor.archive.carry_tables import CarriedPlayers
from processor.archive.federation.hidden import read_saved_hidden_ids, save_hidden_ids
from processor.archive.federation.register import parse_register_entry, render_register_file
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import write_missing_records
from processor.jobs.reading import reader_context_for
from processor.loaders.cells.values import UnreadableCell
from processor.model.federation import (
    CLEARED_VALUES,
    PLAYER_DETAILS,
    RegisterEntry,
    build_register,
    is_id,
)
from processor.model.inputs import Players
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal
from processor.text.digest import short_digest
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically

_ON_A_LIST = ("name", "birth_year", "sex", "title", "federation", "club", "region")


def save_register(federation: Federation, rows: Iterable[RegisterEntry]) -> bool:
    """Writes the register, and says whether it is different now."""
    before = federation.register_rows
    wanted = tuple(row for row in rows if not row.is_empty or row in before)
    if set(wanted) == set(before):
        return False
    write_missing_records(federation)
    write_atomically(
        *render_register_file(
            federation.folder, wanted, reader_context_for(federation.reading_options)
        )
    )
    shown = federation.hidden_ids - {row.id for row in wanted if row.hidden}
    save_hidden_ids(federation.folder, read_saved_hidden_ids(federation.folder) - shown)
    return True


def restore_hidden_rows(federation: Federation) -> None:
    """Gives the register back the rows that hid players in the last public files."""
    save_register(
        federation, hide_players(list(federation.register_rows), federation.no_longer_hidden_ids())
    )


def add_or_merge_row(rows: Iterable[RegisterEntry], added: RegisterEntry) -> list[RegisterEntry]:
    """Adds a row, or adds what it says to the player's row for the same lists."""
    rows = list(rows)
    if all(row.row_key != added.row_key for row in rows):
        return [*rows, added]
    return [
        replace(row.updated_with(added), hidden=row.hidden or added.hidden)
        if row.row_key == added.row_key
        else row
        for row in rows
    ]


def latest_list_players(federation: Federation) -> Players:
    published = federation.folder.published_months()
    latest = federation.published_report(published[-1]) if published else None
    return Players.from_table(latest.read_table(CarriedPlayers)) if latest else Players()


def _typed(player_id: str, cells: Mapping[str, str], federation: Federation) -> RegisterEntry:
    context = reader_context_for(federation.reading_options)
    try:
        return parse_register_entry(
            {**cells, "id": player_id}, dict.fromkeys([*cells, "id"], NOWHERE), context
        )
    except UnreadableCell:
        raise Refusal(*context.problems) from None


def player_form_values(federation: Federation, shown: RegisterEntry) -> dict[str, str]:
    """Returns what the form for a player's details holds when it is opened."""
    said = federation.register.get(shown.id, RegisterEntry(shown.id))
    rows = [row for row in federation.register_rows if row.id == shown.id and not row.duplicates]
    aliases = dict.fromkeys(alias for row in rows for alias in row.aliases if alias != shown.name)
    return {
        **{name: str(getattr(shown, name) or "") for name in _ON_A_LIST},
        "fide_id": said.fide_id,
        "national_id": next((row.national_id for row in reversed(rows) if row.national_id), ""),
        "aliases": "; ".join(aliases),
        "hidden": "yes" if said.hidden else "",
    }


def edit_player(
    federation: Federation,
    shown: RegisterEntry,
    cells: Mapping[str, str],
    since: Month | None = None,
    opened_with: Mapping[str, str] | None = None,
) -> bool:
    """Saves the cells that the officer changed, and says whether there were any.

    They hold from the list `since`, or else from the start. `opened_with` is what the form held at first,
    so that an old page undoes nothing that has been done since.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        if since and any(month >= since for month in federation.folder.published_months()):
            raise refusal("out-of-date")
        before = player_form_values(federation, shown) | dict(opened_with or {})
        changed = {name: cell for name, cell in cells.items() if cell != before[name]}
        if changed.get("name") == "":
            raise refusal("cannot-be-blank", column=phrase("column.name"))
        typed = _typed(shown.id, changed, federation)
        editor = _Editor(federation, shown, since)
        if "aliases" in changed:
            editor.set_aliases(
                _typed(shown.id, {"aliases": before["aliases"]}, federation).aliases, typed.aliases
            )
        for name in [name for name in PLAYER_DETAILS if name in changed]:
            editor.set_detail(name, getattr(typed, name))
        if "hidden" in changed:
            editor.set_hidden(typed.hidden)
        editor.check_ids()
        return save_register(federation, editor.rows)


class _Editor:
    def __init__(self, federation: Federation, shown: RegisterEntry, since: Month | None) -> None:
        self.federation = federation
        self.shown = shown
        self.since = since
        self.rows = list(federation.register_rows)
        self.registered = federation.register.get(shown.id, RegisterEntry(shown.id))
        self.everyone = latest_list_players(federation)
        self.listed = self.everyone.rows(self.everyone.id == shown.id)

    def _is_theirs(self, row: RegisterEntry) -> bool:
        return row.id == self.shown.id and not row.duplicates

    def _is_overridden(self, row: RegisterEntry) -> bool:
        return self._is_theirs(row) and (row.since or 0) >= (self.since or 0)

    def _add(self, **cells: Any) -> None:
        self.rows = add_or_merge_row(
            self.rows, RegisterEntry(self.shown.id, since=self.since, **cells)
        )

    def _as_published(self, name: str) -> object:
        return getattr(self.listed, name)[0] if len(self.listed) and name in _ON_A_LIST else None

    def _is_put_back(self, name: str, value: object) -> bool:
        """Says whether the player has this value anyway, without the cells that have just been taken out."""
        if (
            said := build_register(self.rows)
            .get(self.shown.id, RegisterEntry(self.shown.id))
            .corrections([name])
        ):
            return bool(said[name] == value)
        published = self.federation.folder.published_months()
        record = self.federation.month_record(published[-1]) if published else None
        recorded = build_register(record.register).get(self.shown.id) if record else None
        return value == self._as_published(name) and not (recorded and getattr(recorded, name))

    def set_detail(self, name: str, value: Any) -> None:
        blank = {name: getattr(RegisterEntry, name)}
        if not value and name not in CLEARED_VALUES:
            # An ID is the player's or it is not, on every list alike.
            self.rows = [
                replace(row, **blank) if self._is_theirs(row) else row for row in self.rows
            ]
            return
        self.rows = [
            replace(row, **blank) if self._is_overridden(row) else row for row in self.rows
        ]
        if not self._is_put_back(name, value):
            self._add(**{name: value or CLEARED_VALUES[name]})
        if name == "name":
            self._keep_spelling(value)

    def _keep_spelling(self, new_name: str) -> None:
        """Files go on using a name that has been on a list. One that is put back was a slip."""
        old_name = self.shown.name
        if new_name in self.registered.aliases:
            self.rows = [
                drop_aliases(row, [new_name]) if self._is_overridden(row) else row
                for row in self.rows
            ]
        elif old_name and old_name == self._as_published("name"):
            self._add(aliases=(old_name.replace(";", ","),))

    def set_aliases(self, before: tuple[str, ...], after: tuple[str, ...]) -> None:
        removed = [alias for alias in before if alias not in after]
        self.rows = [
            drop_aliases(row, removed) if self._is_theirs(row) else row for row in self.rows
        ]
        self._add(aliases=tuple(alias for alias in after if alias not in before))
        if self.registered.hidden:  # nothing says which of the IDs was the hidden one
            self.rows = hide_players(self.rows, filter(is_id, removed))

    def set_hidden(self, is_hidden: bool) -> None:
        """Hiding has no date: it holds for every public file."""
        if is_hidden:
            self.rows = add_or_merge_row(self.rows, RegisterEntry(self.shown.id, hidden=True))
        else:
            ids = {self.shown.id, *self.registered.duplicates}
            self.rows = [replace(row, hidden=False) if row.id in ids else row for row in self.rows]

    def check_ids(self) -> None:
        now = build_register(self.rows).get(self.shown.id, self.registered)
        names = dict(zip(self.everyone.id.tolist(), self.everyone.name.tolist(), strict=True))
        for other in self.federation.register.values():
            if other.id != self.shown.id:
                names |= dict.fromkeys(
                    [other.id, *other.other_ids], other.name or names.get(other.id, other.id)
                )
        for player_id in sorted({*now.other_ids} - {*self.registered.other_ids}):
            if player_id in names:
                raise refusal("id-taken", id=player_id, name=names[player_id])


def drop_aliases(row: RegisterEntry, aliases: Iterable[str]) -> RegisterEntry:
    return replace(row, aliases=tuple(alias for alias in row.aliases if alias not in aliases))


def hide_players(rows: list[RegisterEntry], ids: Iterable[str]) -> list[RegisterEntry]:
    """Returns the rows with these players hidden."""
    for player_id in ids:
        rows = add_or_merge_row(rows, RegisterEntry(player_id, hidden=True))
    return rows


def row_digest(row: RegisterEntry) -> str:
    """Returns a key by which a page can mean this row, for as long as it says the same."""
    return short_digest(row)


def remove_or_backdate_row(federation: Federation, key: str, *, from_the_start: bool) -> None:
    """Takes a row of details out of the register, or makes it hold from the start. A hidden player stays hidden."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        row = next(
            (
                row
                for row in federation.register_rows
                if row_digest(row) == key and not row.duplicates
            ),
            None,
        )
        if not row:
            raise refusal("out-of-date")
        others = [other for other in federation.register_rows if other != row]
        kept = (
            replace(row, since=None) if from_the_start else RegisterEntry(row.id, hidden=row.hidden)
        )
        save_register(federation, add_or_merge_row(others, kept))
