"""The register as it stands in a federation's folder: its rows, and what is wrong with them."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import FederationFolder
from processor.archive.federation.records import read_record
from processor.archive.federation.register import find_register_path, read_register
from processor.jobs.reading import reader_context_for
from processor.model.federation import RegisterRows, build_register, restore_zeros
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Problem
from processor.model.report.privacy import bare_id


class RegisterFile(NamedTuple):
    rows: RegisterRows
    problems: list[Problem]


_last_file_by_key: dict[str, RegisterFile] = {}  # The key tells what was read, and how.


def load_register_file(folder: FederationFolder, options: Options) -> RegisterFile:
    """Reads the register, unless it is the one that was read last.

    A long register takes seconds to read, and every page needs it.
    """
    key = (
        [(path.name, file_digest(path)) for path in folder.register_paths()],
        folder.settings_path.exists(),
        options.vocabulary,
        (options.lang, options.encoding, options.encoding_language, options.federation),
    )
    register_file = _last_file_by_key.get(repr(key))
    if not register_file:
        context = reader_context_for(options)
        rows = read_register(folder, context)
        register_file = RegisterFile(rows, context.problems.items)
        _last_file_by_key.clear()
        _last_file_by_key[repr(key)] = register_file
    return register_file


def find_register_paths(folder: FederationFolder, options: Options) -> list[Path]:
    """Returns the folder's files that are a register."""
    if folder.settings_path.exists():
        return folder.register_paths()
    # In a folder without settings, a file with the register's name may be a rating list.
    path = find_register_path(folder, reader_context_for(options))
    return [path] if path else []


def with_published_zeros(rows: RegisterRows, folder: FederationFolder) -> RegisterRows:
    """Gives the rows' IDs the leading zeros that they have on the latest published list."""
    months = folder.published_months() if rows else []
    record = read_record(folder.record_path(months[-1])) if months else None
    return restore_zeros(rows, record.known_ids) if record else rows


def find_unknown_ids(rows: RegisterRows, period: Month, known_ids: Collection[str]) -> list[str]:
    """Returns the IDs whose rows correct nobody. A row with a name makes its ID known."""
    register = build_register(row for row in rows if not row.since or row.since <= period)
    # A row that only hides holds for every list, and is checked with the public files.
    nameless_ids = {
        entry.id
        for entry in register.values()
        if not entry.name and not replace(entry, hidden=False).is_empty
    }
    bare_ids = set(map(bare_id, known_ids)) if nameless_ids else set()
    return sorted(player_id for player_id in nameless_ids if bare_id(player_id) not in bare_ids)
