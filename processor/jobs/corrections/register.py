"""Writing rows into the register, and taking them out again."""

from collections.abc import Iterable
from dataclasses import replace

from processor.archive.federation.register_writing import render_register_file
from processor.archive.privacy.hidden import forget_hidden
from processor.jobs.federation.federation import Federation
from processor.jobs.reading import reader_context_for
from processor.jobs.replaying.records import write_missing_records
from processor.model.federation import RegisterEntry
from processor.model.problems import refusal
from processor.text.digest import short_digest
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically


def save_register(federation: Federation, rows: Iterable[RegisterEntry]) -> bool:
    """Writes the register, and says whether it is different now."""
    folder = federation.folder
    old_rows = set(federation.register_rows)
    new_rows = tuple(row for row in rows if not row.is_empty or row in old_rows)
    if set(new_rows) == old_rows:
        return False
    write_missing_records(federation)
    context = reader_context_for(federation.reading_options)
    path, content = render_register_file(folder, new_rows, context)
    write_atomically(path, content)
    forget_hidden(folder, federation.hidden_ids - {row.id for row in new_rows if row.hidden})
    return True


def hide_in_register(federation: Federation, ids: Iterable[str]) -> None:
    save_register(federation, hide_players(list(federation.register_rows), ids))


def add_or_merge_row(rows: Iterable[RegisterEntry], new_row: RegisterEntry) -> list[RegisterEntry]:
    """Adds a row, or adds what it says to the player's row for the same lists."""
    rows = list(rows)
    if all(row.row_key != new_row.row_key for row in rows):
        return [*rows, new_row]
    for index, row in enumerate(rows):
        if row.row_key == new_row.row_key:
            rows[index] = replace(row.updated_with(new_row), hidden=row.hidden or new_row.hidden)
    return rows


def drop_aliases(row: RegisterEntry, aliases: Iterable[str]) -> RegisterEntry:
    return replace(row, aliases=tuple(alias for alias in row.aliases if alias not in aliases))


def hide_players(rows: list[RegisterEntry], ids: Iterable[str]) -> list[RegisterEntry]:
    """Returns the rows with these players hidden."""
    for player_id in ids:
        rows = add_or_merge_row(rows, RegisterEntry(player_id, hidden=True))
    return rows


def row_digest(row: RegisterEntry) -> str:
    """Returns a key by which a page can refer to this row, for as long as it says the same."""
    return short_digest(row)


def remove_or_backdate_row(federation: Federation, digest: str, *, from_the_start: bool) -> None:
    """Takes a row of details out of the register, or makes it hold from the start.

    `digest` is the row's `row_digest`. A hidden player stays hidden.
    """
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        detail_rows = (row for row in federation.register_rows if not row.duplicates)
        old_row = next((row for row in detail_rows if row_digest(row) == digest), None)
        if not old_row:
            raise refusal("out-of-date")
        other_rows = [row for row in federation.register_rows if row != old_row]
        if from_the_start:
            new_row = replace(old_row, since=None)
        else:
            new_row = RegisterEntry(old_row.id, hidden=old_row.hidden)
        save_register(federation, add_or_merge_row(other_rows, new_row))
