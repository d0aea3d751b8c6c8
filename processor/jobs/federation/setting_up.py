"""Setting up a federation's folder for `init`, and changing its settings."""

import io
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
from processor.archive.federation.settings import (
    format_settings_toml,
    parse_settings,
    read_settings,
)
from processor.jobs.federation.answering import (
    add_decisions,
    decisions_about_file,
    remove_decisions,
    saved_decisions,
)
from processor.jobs.federation.federation import Federation, load_settings
from processor.jobs.federation.loose_files import is_list_in_another_code_page
from processor.jobs.reading import read_list_file, reader_context_for
from processor.jobs.replaying.records import write_missing_records
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.loaders.containers.sources import Source
from processor.loaders.context import report_file_errors
from processor.model.decisions import DecisionKind
from processor.model.federation import FromZero, Settings
from processor.model.inputs import SuppliedList
from processor.model.lessons.lesson import Lessons
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import FIDE_RULES, ListArgument, Options, Upload
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.resolve.period import stated_period
from processor.rules.files import load_rules
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, StagedOutput, folder_lock
from processor.writers.logo import convert_logo


def init_folder(
    path: Path,
    settings: Settings,
    lists: Sequence[ListArgument] = (),
    rules: Path | Upload | None = None,
    can_choose_letters: bool = False,
    disposable_settings: Sequence[Settings] = (),
) -> tuple[Month | None, list[Problem]]:
    """Gives a folder its settings, opening lists and rules. A faulty list stops it all.

    Returns the first list to make, if the opening lists say, and the warnings about them. A folder
    that has months, and no settings or disposable ones, just gains the settings. If the officer can
    choose a file's letters afterwards, as in the app, a list in another code page is no fault.
    """
    folder = FederationFolder(path)
    settings = parse_settings(asdict(settings))
    if not disposable_settings or read_settings(folder) not in disposable_settings:
        _check_folder_is_free(folder, lists)
    # Lists that are published already must stay as they were made.
    if not (path.is_dir() and folder.published_months()):
        settings = replace(settings, from_zero=FromZero.AUTO.value)
    lessons = Federation(folder, Options()).lessons
    first_period, problems = _check_opening_lists(lists, settings, lessons, can_choose_letters)
    with StagedOutput() as output:
        for number, opening_list in enumerate(lists, start=1):
            number_prefix = f"{number} " if len(lists) > 1 else ""
            _copy_list(opening_list, folder, output, number_prefix)
        if rules:
            settings = _install_rules(folder, settings, rules, output)
        _rename_lists_named_as_register(folder)
        settings = replace(settings, name=settings.name or path.resolve().name)
        output.stage_file(folder.settings_path).write_bytes(format_settings_toml(settings))
    return first_period, problems


def _check_folder_is_free(folder: FederationFolder, lists: Sequence[ListArgument]) -> None:
    """Refuses a folder that has settings, or that has no months and holds more than the lists."""
    location = Location(str(folder.path))
    if folder.settings_path.exists():
        raise refusal("federation-exists", location)
    if folder.path.is_dir() and not folder.months_with_folders():
        list_paths = {path.resolve() for path in _paths_on_disk(lists)}
        if any(path.resolve() not in list_paths for path in folder.loose_files()):
            raise refusal("folder-in-use", location)


def _paths_on_disk(lists: Sequence[ListArgument]) -> list[Path]:
    return [argument.file for argument in lists if isinstance(argument.file, Path)]


def _check_opening_lists(
    lists: Sequence[ListArgument], settings: Settings, lessons: Lessons, can_choose_letters: bool
) -> tuple[Month | None, list[Problem]]:
    """Refuses faulty lists. Returns the first list to make, if they say, and the warnings."""
    options = Options(
        lang=settings.language,
        encoding=settings.encoding or None,
        federation=settings.code,
        lessons=lessons,
    )
    problems = Problems()
    supplied_lists: list[SuppliedList] = []
    for opening_list in lists:
        context = reader_context_for(options)
        source = make_source(opening_list.file, context)
        with report_file_errors(source, context):
            document = Document(source, context)
            lists_in_file, _ = read_list_file(document, opening_list.month, context)
            supplied_lists += lists_in_file
        list_problems = context.problems.items
        if can_choose_letters and is_list_in_another_code_page(
            opening_list.file, list_problems, options
        ):
            continue
        problems.items += list_problems
    problems.stop_on_errors()
    return stated_period(supplied_lists, Options()), problems.items


def _opening_list_name(source: Source, month: Month | None, number_prefix: str) -> str:
    """Returns a file name that keeps a list's month, rating type and place among several."""
    name = safe_file_name(source.name)
    if source.folder_rating_type:
        name = f"{source.folder_rating_type} {name}"
    if month:
        return f"{month} {number_prefix}{name}"
    could_mislead = name.lower() in REGISTER_FILES or month_in_name(name) or not Path(name).suffix
    if number_prefix or could_mislead:
        return f"list {number_prefix}{name}"
    return name


def _copy_list(
    opening_list: ListArgument,
    folder: FederationFolder,
    output: StagedOutput,
    number_prefix: str = "",
) -> None:
    """Copies an opening list into the folder. One that is there already is only renamed."""
    source = make_source(opening_list.file, reader_context_for(Options()))
    name = _opening_list_name(source, opening_list.month, number_prefix)
    if source.path and source.path.resolve() == (folder.path / name).resolve():
        return
    if source.path and source.path.resolve().parent == folder.path.resolve():
        source.path.rename(unused_path(folder.path, name))
    elif source.path and source.path.is_dir():
        shutil.copytree(source.path, unused_path(folder.path, name))
    else:
        target = unused_path(folder.path, name, output.targets)
        with source.open() as original, output.stage_file(target).open("wb") as copy:
            shutil.copyfileobj(original, copy)


def _install_rules(
    folder: FederationFolder, settings: Settings, rules: Path | Upload, output: StagedOutput
) -> Settings:
    """Checks a rules file, copies it into the folder, and returns the settings that name it.

    A rules file that is there already stays, since published months were made with it.
    """
    means_fide_rules = isinstance(rules, Path) and not Options(rules=rules).rules_file
    if means_fide_rules:
        return replace(settings, rules=FIDE_RULES)
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(rules, Upload):
            rules_path = Path(scratch, safe_file_name(rules.name))
            rules_path.write_bytes(rules.content)
        else:
            rules_path = rules
        load_rules(rules_path)
        target = unused_path(folder.path, RULES_FILE)
        shutil.copyfile(rules_path, output.stage_file(target))
    return replace(settings, rules=target.name)


def _install_logo(
    folder: FederationFolder, settings: Settings, logo: Upload, output: StagedOutput
) -> Settings:
    """Saves a picture in the folder as a logo, and returns the settings that name it."""
    png = convert_logo(io.BytesIO(logo.content), Location(safe_file_name(logo.name)))
    target = unused_path(folder.path, "logo.png")
    output.stage_file(target).write_bytes(png)
    return replace(settings, logo=target.name)


def change_settings(
    path: Path,
    changes: dict[str, str],
    rules: Path | Upload | None = None,
    logo: Upload | None = None,
) -> bool:
    """Saves the changes, and says whether any setting is different now."""
    folder = FederationFolder(path)
    with folder_lock(path, SHORT_LOCK_TIMEOUT), StagedOutput() as output:
        old_settings = load_settings(path)
        settings = parse_settings(asdict(old_settings) | changes)
        federation = Federation.at(path)
        write_missing_records(federation)
        if settings.language != old_settings.language and _rests_on_guessed_code_page(federation):
            # Another language must not change how the published months' files are read.
            encoding_language = settings.encoding_language or old_settings.language
            settings = replace(settings, encoding_language=encoding_language)
        if rules:
            settings = _install_rules(folder, settings, rules, output)
        if logo:
            settings = _install_logo(folder, settings, logo, output)
        _rename_lists_named_as_register(folder)
        output.stage_file(folder.settings_path).write_bytes(format_settings_toml(settings))
    return settings != old_settings


def _rests_on_guessed_code_page(federation: Federation) -> bool:
    """Says whether a published month, or the register, was read in a guessed code page."""
    records = map(federation.month_record, federation.folder.published_months())
    if any(record and "encoding_language" in record.settings_used for record in records):
        return True
    context = reader_context_for(federation.reading_options)
    with suppress(Refusal):
        find_register_path(federation.folder, context)
    return any(file.is_guessed for file in context.code_page_files.values())


def _rename_lists_named_as_register(folder: FederationFolder) -> None:
    """Renames a list such as `players.csv`, which a folder with settings takes for its register."""
    register_path = find_register_path(folder, reader_context_for(Options()))
    for path in folder.register_paths():
        if path != register_path:
            path.rename(unused_path(folder.path, f"list {path.name}"))


def set_first_month(federation: Federation, period: Month) -> None:
    """Sets the first month. Until it is published, it can be moved with its files and answers."""
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        months = folder.months_with_folders()
        if not months:
            folder.month_dir(period).mkdir()
            return
        old_period = months[0]
        if len(months) > 1 or old_period == period or folder.report_path(old_period).exists():
            return
        decisions = saved_decisions(federation, old_period)
        MonthFolder(folder, old_period).move_to(period)
        if decisions:
            add_decisions(federation, period, decisions)


def replace_opening_list(federation: Federation, new_list: ListArgument) -> Month | None:
    """Replaces the opening lists, which go to `kept/`. It refuses once a list is published.

    Returns the first list to make, if the new list says.
    """
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        if folder.published_months():
            raise refusal("out-of-date")
        first_period, _ = _check_opening_lists(
            [new_list], federation.settings, federation.lessons, can_choose_letters=True
        )
        for path in opening_list_paths(federation):
            set_aside(folder, path)
            _forget_code_page(federation, path.name)
        with StagedOutput() as output:
            _copy_list(new_list, folder, output)
        return first_period


def _forget_code_page(federation: Federation, list_name: str) -> None:
    """Removes the choice of code page for a list, which says nothing of its replacement."""
    for period in federation.folder.months_with_folders()[:1]:
        decisions = decisions_about_file(federation, period, list_name)
        choices = [decision for decision in decisions if decision.kind is DecisionKind.CODE_PAGE]
        remove_decisions(federation, MonthFolder(federation.folder, period), choices)


def opening_list_paths(federation: Federation) -> list[Path]:
    with suppress(Refusal):
        return _paths_on_disk(federation.opening_lists())
    return []
