"""Sorts what a browser sends into files and folders, under names that are safe on any system."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from processor.archive.federation.month_folder import (
    files_in,
    has_content,
    safe_file_name,
    unused_name,
)
from processor.loaders.containers.discovery import has_hidden_name
from processor.model.locations import Location
from processor.model.options import Upload
from processor.model.problems import refusal
from processor.resources import setting
from processor.writers.atomic import StagedOutput, write_atomically


@dataclass(frozen=True)
class Arrival:
    """A file, or a whole folder, that is to be added to a month."""

    name: str
    # A folder has its files' contents by their paths inside it.
    content: bytes | dict[str, bytes]

    @property
    def is_folder(self) -> bool:
        return isinstance(self.content, dict)

    def is_same_as(self, path: Path) -> bool:
        """Says whether the file or folder at this path has the same content, whatever its name."""
        if isinstance(self.content, bytes):
            return has_content(path, self.content)
        paths_by_name = files_in(path)
        return paths_by_name.keys() == self.content.keys() and all(
            has_content(paths_by_name[name], content) for name, content in self.content.items()
        )

    def write(self, target: Path) -> None:
        """Writes all of it or nothing, at a path that is not in use."""
        if isinstance(self.content, bytes):
            write_atomically(target, self.content)
            return
        with StagedOutput() as output, output.stage_folder(target, Path.is_file, "") as folder:
            for name, content in self.content.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)


def sort_uploads(uploads: Sequence[Upload]) -> list[Arrival]:
    """Returns the loose files, and then the folders, whose files come named like `site/a.html`.

    A folder's hidden files, which no reader would open, are not taken.
    """
    arrivals = []
    contents_by_folder: dict[str, dict[tuple[str, ...], bytes]] = defaultdict(dict)
    for upload in uploads:
        folder_name, *inner_parts = upload.name.split("/")
        # No browser sends a path that leads out of its folder. Only its last part is believed.
        is_in_folder = inner_parts and not {"", ".", ".."} & {folder_name, *inner_parts}
        if not is_in_folder:
            arrivals.append(Arrival(safe_file_name(upload.name), upload.content))
        elif not any(map(has_hidden_name, inner_parts)):
            _check_length(upload.name)
            contents = contents_by_folder[folder_name]
            _add_under_free_path(contents, inner_parts, upload.content)
    for folder_name, contents in contents_by_folder.items():
        arrivals.append(Arrival(safe_file_name(folder_name), _with_safe_paths(contents)))
    return arrivals


def _check_length(path: str) -> None:
    limit = setting("limits", "upload_path_length")
    if len(path) > limit:
        raise refusal("path-too-long", Location(path[:limit] + "…"), limit=limit)


def _add_under_free_path(
    contents: dict[tuple[str, ...], bytes], parts: list[str], content: bytes
) -> None:
    """Keeps both files if two folders of one name are dropped at once."""
    *folder_parts, name = parts
    while (*folder_parts, name) in contents:
        name = f"_{name}"
    contents[*folder_parts, name] = content


def _with_safe_paths(contents: dict[tuple[str, ...], bytes]) -> dict[str, bytes]:
    """Makes each part of each path safe. Names that Windows could not tell apart are numbered."""
    content_by_name = {}
    contents_by_subfolder: dict[str, dict[tuple[str, ...], bytes]] = defaultdict(dict)
    used_names: set[str] = set()

    def take_name(name: str, is_folder: bool) -> str:
        free_name = unused_name(safe_file_name(name), used_names, is_folder)
        used_names.add(free_name.casefold())
        return free_name

    for (name, *inner_parts), content in sorted(contents.items()):
        if inner_parts:
            contents_by_subfolder[name][tuple(inner_parts)] = content
        else:
            content_by_name[take_name(name, is_folder=False)] = content
    for name, inner_contents in contents_by_subfolder.items():
        subfolder = take_name(name, is_folder=True)
        for inner_name, content in _with_safe_paths(inner_contents).items():
            content_by_name[f"{subfolder}/{inner_name}"] = content
    return content_by_name
