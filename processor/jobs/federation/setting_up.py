"""`init`, and changes to a federation's settings."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from processor.archive.federation.folder import (
    REGISTER_FILES,
    RULES_FILE,
    FederationFolder,
    month_in_name,
)
from processor.archive.federation.month_folder import (
    MonthFolder,
    safe_file_name,
    set_aside,
    unused_path,
)
from processor.archive.federation.register import find_register_path
from processor.archive.federation.settings import format_settings_toml, parse_settings
from processor.jobs.federation.answering import add_decisions, saved_decisions
from processor.jobs.federation.federation import Federation, load_settings
from processor.jobs.federation.replay import write_missing_records
from processor.jobs.reading import read_list_file, reader_context_for
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.loaders.context import report_file_errors
from processor.model.federation import Settings
from processor.model.inputs import SuppliedList
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import FIDE_RULES, ListArgument, Options, Upload
from processor.model.problems import Problem, Refusal, refusal
from processor.resolve.period import stated_period
from processor.rules.files import load_rules
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, StagedOutput, folder_lock

_PICTURES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg"}  # by their first bytes


def init_folder(
    path: Path,
    settings: Settings,
    lists: Sequence[ListArgument] = (),
    rules: Path | Upload | None = None,
) -> tuple[Month | None, list[Problem]]:
    """Gives the first list to make, if the lists say, and what is odd about them. A faulty one stops it all.

    A folder of months from before there were settings just gains them.
    """
    folder, settings = FederationFolder(path), parse_settings(asdict(settings))
    if folder.settings_path.exists():
        raise refusal("federation-exists", Location(str(path)))
    if path.is_dir() and not folder.months_with_folders():
        given = {own.file.resolve() for own in lists if isinstance(own.file, Path)}
        if any(own.resolve() not in given for own in folder.loose_files()):
            raise refusal("folder-in-use", Location(str(path)))
    first, problems = _first_month(lists, settings)
    with StagedOutput() as output:
        for number, own in enumerate(lists, 1):
            _copy_list(own, f"{number} " if len(lists) > 1 else "", folder, output)
        if rules:
            settings = _with_rules(folder, settings, rules, output)
        _keep_list_named_players(folder)
        output.stage_file(folder.settings_path).write_bytes(
            format_settings_toml(replace(settings, name=settings.name or path.resolve().name))
        )
    return first, problems


def _first_month(
    lists: Sequence[ListArgument], settings: Settings
) -> tuple[Month | None, list[Problem]]:
    context = reader_context_for(
        Options(
            lang=settings.language, encoding=settings.encoding or None, federation=settings.code
        )
    )
    read: list[SuppliedList] = []
    for own in lists:
        source = make_source(own.file, context)
        with report_file_errors(source, context):
            read += read_list_file(Document(source, context), own.month, context)[0]
    context.problems.stop_on_errors()
    return stated_period(read, Options()), context.problems.items


def _copy_list(
    given: ListArgument, place: str, folder: FederationFolder, output: StagedOutput
) -> None:
    """Under a name that keeps its month, its type, and its `place` among several."""
    source = make_source(given.file, reader_context_for(Options()))
    name = safe_file_name(source.name)
    if source.folder_rating_type:
        name = f"{source.folder_rating_type} {name}"
    if given.month:
        name = f"{given.month} {place}{name}"
    elif place or name.lower() in REGISTER_FILES or month_in_name(name) or not Path(name).suffix:
        name = f"list {place}{name}"
    if source.path and source.path.resolve() == (folder.path / name).resolve():
        return
    if source.path and source.path.resolve().parent == folder.path.resolve():
        source.path.rename(unused_path(folder.path, name))
    elif source.path and source.path.is_dir():
        shutil.copytree(source.path, unused_path(folder.path, name))
    else:
        with (
            source.open() as file,
            output.stage_file(unused_path(folder.path, name, output.targets)).open("wb") as copy,
        ):
            shutil.copyfileobj(file, copy)


def _with_rules(
    folder: FederationFolder, settings: Settings, rules: Path | Upload, output: StagedOutput
) -> Settings:
    """A rules file that is there already stays, since published months were made with it."""
    if isinstance(rules, Path) and not Options(rules=rules).rules_file:
        return replace(settings, rules=FIDE_RULES)
    with tempfile.TemporaryDirectory() as scratch:
        path = rules if isinstance(rules, Path) else Path(scratch, safe_file_name(rules.name))
        if isinstance(rules, Upload):
            path.write_bytes(rules.content)
        load_rules(path)
        target = unused_path(folder.path, RULES_FILE)
        shutil.copyfile(path, output.stage_file(target))
    return replace(settings, rules=target.name)


def change_settings(
    path: Path,
    changes: dict[str, str],
    rules: Path | Upload | None = None,
    logo: Upload | None = None,
) -> bool:
    """Says whether any setting is different now."""
    folder = FederationFolder(path)
    with folder_lock(path, SHORT_LOCK_TIMEOUT), StagedOutput() as output:
        before = load_settings(path)
        settings = parse_settings(asdict(before) | changes)
        write_missing_records(Federation.at(path))
        if rules:
            settings = _with_rules(folder, settings, rules, output)
        if logo:
            suffix = next(
                (own for start, own in _PICTURES.items() if logo.content.startswith(start)), None
            )
            if not suffix:
                raise refusal("not-a-picture", Location(safe_file_name(logo.name)))
            output.stage_file(target := unused_path(folder.path, f"logo{suffix}")).write_bytes(
                logo.content
            )
            settings = replace(settings, logo=target.name)
        _keep_list_named_players(folder)
        output.stage_file(folder.settings_path).write_bytes(format_settings_toml(settings))
    return settings != before


def _keep_list_named_players(folder: FederationFolder) -> None:
    """Once a folder has settings, a file of that name is its register."""
    register = find_register_path(folder, reader_context_for(Options()))
    for path in [path for path in folder.register_paths() if path != register]:
        path.rename(unused_path(folder.path, f"list {path.name}"))


def set_first_month(federation: Federation, period: Month) -> None:
    """Until a list is published, the first month may be moved, with its files and answers."""
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        months = folder.months_with_folders()
        if not months:
            folder.month_dir(period).mkdir()
        elif (
            len(months) == 1 and months[0] != period and not folder.report_path(months[0]).exists()
        ):
            answers = saved_decisions(federation, months[0])
            MonthFolder(folder, months[0]).move_to(period)
            if answers:
                add_decisions(federation, period, answers)


def replace_opening_list(federation: Federation, given: ListArgument) -> None:
    """Until a list is published. The earlier ones go to `kept/`."""
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        if folder.published_months():
            raise refusal("out-of-date")
        _first_month([given], federation.settings)
        for path in [
            own.file for own in opening_lists_or_empty(federation) if isinstance(own.file, Path)
        ]:
            set_aside(folder, path)
        with StagedOutput() as output:
            _copy_list(given, "", folder, output)


def opening_lists_or_empty(federation: Federation) -> list[ListArgument]:
    with suppress(Refusal):
        return federation.opening_lists()
    return []
