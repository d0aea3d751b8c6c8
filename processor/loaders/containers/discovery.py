"""Finds the files to read, and gives each a short name."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext, report_file_errors
from processor.model.options import InputSource, Upload

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_WINDOWS_HIDDEN_ATTRIBUTE = 2
_EXCEL_LOCK_PREFIX = "~$"  # Excel keeps such a file beside each workbook that is open.


class _FoundFile(NamedTuple):
    path: Path
    depth: int  # The number of parts in its path, below the folder that was searched.
    folder_rating_type: str


def printable_name(name: str) -> str:
    """Returns a file name that can be printed, even if it is invalid in the system's encoding."""
    return name.encode("utf-8", "replace").decode()


def make_source(input_source: InputSource, context: ReaderContext, label: str = "") -> Source:
    """Wraps an upload, a path or a DataFrame. A DataFrame has no name, and so is called `label`."""
    if isinstance(input_source, Upload):
        return Source(printable_name(input_source.name), input_source.content)
    if isinstance(input_source, Path):
        absolute_path = input_source.absolute()
        rating_type = context.vocabulary.rating_type(absolute_path.parent.name)
        return Source(printable_name(absolute_path.name), input_source, rating_type)
    return Source(label, input_source)


def has_hidden_name(name: str) -> bool:
    return name.startswith((".", _EXCEL_LOCK_PREFIX)) or name.lower() in _SYSTEM_FILES


def is_hidden(path: Path) -> bool:
    if has_hidden_name(path.name):
        return True
    attributes = getattr(path.lstat(), "st_file_attributes", 0)
    return bool(attributes & _WINDOWS_HIDDEN_ATTRIBUTE)


def without_copy_number(folder_name: str) -> str:
    """Returns `rapid` for `rapid (2)`, as a second folder of that name is called."""
    return re.sub(r" \(\d+\)$", "", folder_name)


def rating_type_of_folders(folder_names: Iterable[str], context: ReaderContext) -> str:
    """Returns the type of the first folder that is named for one, or "" if none is."""
    for name in folder_names:
        if rating_type := context.vocabulary.rating_type(without_copy_number(name)):
            return rating_type
    return ""


def find_sources(
    paths: Sequence[Path], is_single_source: Callable[[Path], bool], context: ReaderContext
) -> list[Source]:
    """Returns the files at or under the paths in order of name, whatever the order given.

    Names are relative to the folder given, wherever that is. `is_single_source` says whether a
    folder is to be taken whole.
    """
    files_by_real_path: dict[Path, _FoundFile] = {}
    for given_path in sorted(paths):
        root = Path(os.path.normpath(given_path.absolute()))
        root_source = Source(printable_name(str(given_path)), given_path)
        with report_file_errors(root_source, context):
            root.stat()  # This raises if there is nothing of that name.
            if root.is_file() and root.name.startswith(_EXCEL_LOCK_PREFIX):
                continue
            for path in walk(root, is_single_source, visited_folders=set()):
                depth = max(len(path.relative_to(root).parts), 1)
                folder_names = (folder.name for folder in path.parents[:depth])
                rating_type = rating_type_of_folders(folder_names, context)
                files_by_real_path.setdefault(path.resolve(), _FoundFile(path, depth, rating_type))

    files = files_by_real_path.values()
    name_by_path = _short_names({file.path: file.depth for file in files})
    sources = [
        Source(name_by_path[file.path], file.path, file.folder_rating_type) for file in files
    ]
    return sorted(sources, key=lambda source: source.name)


def _short_names(depth_by_path: dict[Path, int]) -> dict[Path, str]:
    """Names each path by its last parts: as many as its depth, and more until all names differ."""
    while True:
        name_by_path = {
            path: Path(*path.parts[-depth:]).as_posix() for path, depth in depth_by_path.items()
        }
        count_by_name = Counter(name_by_path.values())
        if len(count_by_name) == len(name_by_path):
            return {path: printable_name(name) for path, name in name_by_path.items()}
        depth_by_path = {
            path: depth + 1 if count_by_name[name_by_path[path]] > 1 else depth
            for path, depth in depth_by_path.items()
        }


def walk(
    path: Path, is_single_source: Callable[[Path], bool], visited_folders: set[Path]
) -> Iterator[Path]:
    """Yields the files that are not hidden. Links may form a loop, so no folder is read twice."""
    if not path.is_dir() or is_single_source(path):
        yield path
    elif path.resolve() not in visited_folders:
        visited_folders.add(path.resolve())
        for child in sorted(path.iterdir()):
            if not is_hidden(child):
                yield from walk(child, is_single_source, visited_folders)
