"""`demo`: the invented federation of `sample_data/`, copied and replayed."""

import shutil
from pathlib import Path

from processor.jobs.replay import Replayed, replay_folder
from processor.model.options import Options
from processor.model.places import Where
from processor.model.problems import refusal
from processor.resources import data_path


def run_demo(folder: Path, options: Options) -> Replayed:
    """Samples that are already in the folder are not copied over: the user may have been trying changes."""
    samples = data_path("sample_data")
    in_use = folder.exists() and any(folder.iterdir())
    if in_use and not all((folder / path.name).exists() for path in samples.iterdir()):
        raise refusal("folder-not-empty", Where(str(folder)))
    for path in samples.rglob("*"):
        target = folder / path.relative_to(samples)
        if path.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    return replay_folder(folder, options, may_replace=True)
