"""An import in the app: what was dropped is kept, and the officer changes the table's rows."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from processor.archive.federation.arrivals import sort_uploads
from processor.archive.federation.month_folder import unused_path
from processor.archive.import_folder import ImportFolder, RowChoice
from processor.jobs.federation.federation import Federation
from processor.jobs.importing.found import Findings
from processor.jobs.importing.plan import ImportPlan, make_plan
from processor.jobs.importing.survey import Surveyor
from processor.jobs.reading import reader_context_for
from processor.loaders.file_tree import open_file_tree
from processor.model.options import Upload
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.text.digest import short_digest
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock

# The key is a row's, and then the name of a field of `RowChoice`.
RowChanges = Mapping[str, Mapping[str, object]]


def staged_sources(federation: Federation) -> list[Path]:
    return ImportFolder(federation.folder).sources()


def stage_uploads(federation: Federation, uploads: Sequence[Upload]) -> list[str]:
    """Keeps what was dropped, and returns the names of those that were there already.

    Nothing is kept if it takes the import past a limit.
    """
    arrivals = sort_uploads(uploads)
    if not arrivals:
        raise refusal("nothing-added")
    staging = ImportFolder(federation.folder)
    known_names = []
    new_names = []
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        earlier_sources = staging.sources()
        for arrival in arrivals:
            if any(map(arrival.is_same_as, earlier_sources)):
                known_names.append(arrival.name)
                continue
            target = unused_path(staging.files_dir, arrival.name, is_folder=arrival.is_folder)
            arrival.write(target)
            new_names.append(target.name)
        try:
            context = reader_context_for(federation.reading_options)
            with open_file_tree(staging.sources(), None, context):
                return known_names
        except Refusal:
            staging.delete_sources(new_names)
            raise


def discard_sources(federation: Federation, names: Sequence[str]) -> None:
    """Deletes our copies of what was dropped. Events that are in their months stay there."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        ImportFolder(federation.folder).delete_sources(names)


def sources_digest(federation: Federation) -> str:
    """Returns a digest of what was dropped, and of how it is read. Nothing edits those files."""
    sources = [(path.name, path.stat().st_mtime_ns) for path in staged_sources(federation)]
    return short_digest((sources, federation.rating_settings, federation.lessons))


def choices_digest(federation: Federation) -> str:
    return short_digest(ImportFolder(federation.folder).read_choices())


@lru_cache(maxsize=1)
def _surveyor_for(_folder: Path) -> Surveyor:
    return Surveyor()


def survey_staged(federation: Federation) -> Findings:
    return _surveyor_for(federation.folder.path).survey(federation, staged_sources(federation))


def plan_staged(federation: Federation, findings: Findings) -> ImportPlan:
    return make_plan(federation, findings, ImportFolder(federation.folder).read_choices())


def change_rows(federation: Federation, changes: RowChanges) -> list[Problem]:
    """Saves the changes that are sound, and returns an error for each that is not."""
    staging = ImportFolder(federation.folder)
    problems = Problems()
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        choices = staging.read_choices()
        for key, values_by_field in changes.items():
            for name, value in values_by_field.items():
                fields = choices.get(key, RowChoice()).model_dump() | {name: value}
                try:
                    choices[key] = RowChoice.model_validate(fields)
                except ValidationError:
                    problems.error("import-bad-value", value=value)
        staging.save_choices(choices)
    return problems.items
