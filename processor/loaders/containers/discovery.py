"""Finds the files to read, and gives each a short name."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext, report_file_errors
from processor.model.options import InputSource, Upload

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_HIDDEN_ON_WINDOWS = 2
_OPEN_IN_EXCEL = "~$"


def printable_name(name: str) -> str:
    """A file name that is not valid in the system's encoding must still be printable."""
    return name.encode("utf-8", "replace").decode()


def make_source(given: InputSource, context: ReaderContext, label: str = "") -> Source:
    """`label` names a DataFrame."""
    if isinstance(given, Upload):
        return Source(printable_name(given.name), given.content)
    if isinstance(given, Path):
        whole = given.absolute()
        return Source(
            printable_name(whole.name), given, context.vocabulary.rating_type(whole.parent.name)
        )
    return Source(label, given)


def has_hidden_name(name: str) -> bool:
    return name.startswith((".", _OPEN_IN_EXCEL)) or name.lower() in _SYSTEM_FILES


def is_hidden(path: Path) -> bool:
    if has_hidden_name(path.name):
        return True
    return bool(getattr(path.lstat(), "st_file_attributes", 0) & _HIDDEN_ON_WINDOWS)


def find_sources(
    paths: Sequence[Path], is_one: Callable[[Path], bool], context: ReaderContext
) -> list[Source]:
    """In order of name, whatever the order given. Names are relative to the folder given, wherever that is.

    `is_one` tells a folder that is to be taken whole.
    """
    found: dict[Path, tuple[Path, int, str]] = {}
    for given in sorted(paths):
        root = Path(os.path.normpath(given.absolute()))
        with report_file_errors(Source(printable_name(str(given)), given), context):
            root.stat()
            if root.is_file() and root.name.startswith(_OPEN_IN_EXCEL):
                continue
            for path in _walk(root, is_one, set()):
                depth = max(len(path.relative_to(root).parts), 1)
                kinds = (
                    context.vocabulary.rating_type(folder.name) for folder in path.parents[:depth]
                )
                found.setdefault(path.resolve(), (path, depth, next(filter(None, kinds), "")))
    names = _short_names({path: depth for path, depth, _ in found.values()})
    return sorted(
        (Source(names[path], path, kind) for path, _, kind in found.values()),
        key=lambda own: own.name,
    )


def _short_names(depths: dict[Path, int]) -> dict[Path, str]:
    """The last parts of each path: as many as asked for, and more until no two names are the same."""
    while True:
        names = {path: Path(*path.parts[-depth:]).as_posix() for path, depth in depths.items()}
        uses = Counter(names.values())
        if len(uses) == len(names):
            return {path: printable_name(name) for path, name in names.items()}
        depths = {
            path: depth + 1 if uses[names[path]] > 1 else depth for path, depth in depths.items()
        }


def _walk(path: Path, is_one: Callable[[Path], bool], seen: set[Path]) -> Iterator[Path]:
    if not path.is_dir() or is_one(path):
        yield path
    elif path.resolve() not in seen:
        seen.add(path.resolve())
        for inner in sorted(path.iterdir()):
            if not is_hidden(inner):
                yield from _walk(inner, is_one, seen)
