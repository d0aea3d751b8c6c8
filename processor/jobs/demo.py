"""The job behind `demo`, which copies the invented federation of `sample_data/` and rates it."""

import shutil
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import replay, replay_folder
from processor.jobs.federation.setting_up import init_folder
from processor.jobs.public.folder import PublicFiles, build_public_files
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.federation import Settings
from processor.model.locations import Location
from processor.model.options import Options, Progress
from processor.model.problems import refusal
from processor.resources import data_path, language_codes
from processor.text.language import Language


def demo_settings(say: Language) -> Settings:
    return Settings(name=say("demo.name"), about=say("demo.about"), language=say.code)


def untouched_demo_settings() -> list[Settings]:
    """Returns the settings that `demo` may have written. `init` may replace those."""
    return [demo_settings(Language(code)) for code in language_codes()]


def run_demo(folder: Path, options: Options) -> tuple[ReplayResult, PublicFiles]:
    _copy_samples(folder)
    replay_result = replay_folder(folder, options, may_replace=True)
    if not FederationFolder(folder).settings_path.exists():
        init_folder(folder, demo_settings(Language(options.lang)))
    public_files = build_public_files(Federation.at(folder, options))
    return replay_result, public_files


def create_demo_federation(folder: Path, settings: Settings, progress: Progress) -> None:
    """Sets up the demo for the app, and leaves the last month for the user to publish."""
    if FederationFolder(folder).settings_path.exists():
        return
    _copy_samples(folder)
    federation = Federation.at(folder, Options(lang=settings.language, progress=progress))
    first_month, *_, last_month = federation.folder.months()
    replay(federation, first_month, last_month.previous, ReplayMode.REPLACE)
    init_folder(folder, settings)


def _copy_samples(folder: Path) -> None:
    """Copies the samples that the folder lacks. The user may have been editing the others."""
    samples = data_path("sample_data")
    is_in_use = folder.exists() and any(folder.iterdir())
    if is_in_use and not all((folder / path.name).exists() for path in samples.iterdir()):
        raise refusal("folder-not-empty", Location(str(folder)))
    for path in samples.rglob("*"):
        target = folder / path.relative_to(samples)
        if path.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
