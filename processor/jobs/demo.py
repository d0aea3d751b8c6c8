"""`demo`: the invented federation of `sample_data/`, copied and replayed."""

import shutil
from pathlib import Path

from processor.jobs.replay import make_all, publish
from processor.language import Language
from processor.options import Options
from processor.problems import Where, refusal
from processor.resources import data_path
from processor.writers import terminal


def run_demo(folder: Path, say: Language) -> list[str]:
    """Samples that are already in the folder are not copied over: the user may have been trying changes."""
    samples = data_path("sample_data")
    if (
        folder.exists()
        and any(folder.iterdir())
        and not all((folder / path.name).exists() for path in samples.iterdir())
    ):
        raise refusal("folder-not-empty", Where(str(folder)))
    for path in samples.rglob("*"):
        target = folder / path.relative_to(samples)
        if path.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    with make_all(folder, 0, Options(lang=say.code), terminal.progress(say)) as made:
        publish(folder, made)
    lines = [say("demo.intro", path=folder)]
    for month in made:
        lines += ["", *month.summary]
    reports = " ".join(f'"{month.target}"' for month in made[:2])
    return [*lines, "", say("terminal.open", path=made[0].target), say("demo.next", reports=reports)]
