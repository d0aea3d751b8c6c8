"""`demo`: the invented federation of `sample_data/`, copied and replayed."""

import shutil
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import ReplayMode, ReplayResult, replay, replay_folder
from processor.jobs.federation.setting_up import init_folder
from processor.jobs.public.folder import PublicFiles, build_public_files
from processor.model.federation import Settings
from processor.model.locations import Location
from processor.model.options import Options, Progress
from processor.model.problems import refusal
from processor.resources import data_path


def run_demo(folder: Path, options: Options) -> tuple[ReplayResult, PublicFiles]:
    _copy_samples(folder)
    return replay_folder(folder, options, may_replace=True), build_public_files(
        Federation.at(folder, options)
    )


def create_demo_federation(folder: Path, settings: Settings, progress: Progress) -> None:
    """For the app: the last month is left for the user to publish."""
    if FederationFolder(folder).settings_path.exists():
        return
    _copy_samples(folder)
    federation = Federation.at(folder, Options(lang=settings.language, progress=progress))
    first, *_, last = federation.folder.months()
    replay(federation, first, last.previous, ReplayMode.REPLACE)
    init_folder(folder, settings)


def _copy_samples(folder: Path) -> None:
    """Samples that are already in the folder are not copied over: the user may have been trying changes."""
    samples = data_path("sample_data")
    in_use = folder.exists() and any(folder.iterdir())
    if in_use and not all((folder / path.name).exists() for path in samples.iterdir()):
        raise refusal("folder-not-empty", Location(str(folder)))
    for path in samples.rglob("*"):
        target = folder / path.relative_to(samples)
        if path.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
