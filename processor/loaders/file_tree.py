"""Lists the files in many folders and zips, for an import. Nothing is unpacked to the disk."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from processor.loaders.containers.archives import read_zip_entry, visible_zip_entries
from processor.loaders.containers.discovery import printable_name, walk
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE, Source
from processor.loaders.containers.workbook_scan import (
    check_compression_method,
    check_compression_ratio,
)
from processor.loaders.context import ReaderContext
from processor.loaders.registry import is_archive
from processor.model.locations import Location
from processor.model.problems import Refusal, refusal

FolderPath = tuple[str, ...]  # A zip counts as a folder, and the folder given comes first.


@dataclass(frozen=True)
class TreeFile:
    name: str
    read: Callable[[], bytes]  # This raises Refusal or OSError if the file cannot be had.


@dataclass
class FileTree:
    files_by_folder: dict[FolderPath, list[TreeFile]] = field(
        default_factory=lambda: defaultdict(list)
    )
    file_count: int = 0
    byte_count: int = 0


@contextmanager
def open_file_tree(
    paths: Sequence[Path], ignored_folder: Path | None, context: ReaderContext
) -> Iterator[FileTree]:
    """Yields the files at or under the paths, which can be read until the block ends.

    Raises Refusal as soon as there are more than one import may have.
    """
    with ExitStack() as open_zips:
        builder = _TreeBuilder(context, open_zips)
        visited_folders = {ignored_folder.resolve()} if ignored_folder else set()
        for given_path in sorted(set(paths)):
            root = Path(os.path.normpath(given_path.absolute()))
            if not root.exists():
                raise refusal("not-found", Location(printable_name(str(given_path))))
            for path in filter(Path.is_file, walk(root, lambda _folder: False, visited_folders)):
                parts = tuple(map(printable_name, path.relative_to(root.parent).parts))
                builder.add_file(parts, path.stat().st_size, path.read_bytes, path)
        yield builder.tree


class _TreeBuilder:
    def __init__(self, context: ReaderContext, open_zips: ExitStack) -> None:
        self.tree = FileTree()
        self._context = context
        self._open_zips = open_zips

    def add_file(
        self,
        parts: FolderPath,
        size: int,
        read: Callable[[], bytes],
        path: Path | None = None,
        depth: int = 0,
    ) -> None:
        """Adds a file, or the members of a zip. `depth` counts the zips that it lies in."""
        *folder, name = parts
        if PurePosixPath(name).suffix.lower() == ".zip":
            check_limit("import_megabytes", size / MEGABYTE, Location(name))
            if archive := self._open_zip("/".join(parts), path or read):
                self._add_zip(parts, archive, depth + 1)
                return
        self.tree.file_count += 1
        self.tree.byte_count += size
        check_limit("import_files", self.tree.file_count, Location(parts[0]))
        check_limit("import_megabytes", self.tree.byte_count / MEGABYTE, Location(parts[0]))
        self.tree.files_by_folder[tuple(folder)].append(TreeFile(name, read))

    def _open_zip(self, name: str, content: Path | Callable[[], bytes]) -> zipfile.ZipFile | None:
        """Returns None unless it is a sound zip of files. Any other is refused when it is read."""
        with suppress(Refusal, OSError, zipfile.BadZipFile):
            source = Source(name, content if isinstance(content, Path) else content())
            document = Document(source, self._context)
            if document.file_format is FileFormat.ZIP and is_archive(document):
                archive = zipfile.ZipFile(self._open_zips.enter_context(source.open()))
                check_compression_method(archive.infolist(), source)
                return archive
        return None

    def _add_zip(self, parts: FolderPath, archive: zipfile.ZipFile, depth: int) -> None:
        location = Location("/".join(parts))
        entries = archive.infolist()
        check_limit("archive_depth", depth, location)
        unpacked_bytes = sum(entry.file_size for entry in entries)
        check_limit("import_megabytes", unpacked_bytes / MEGABYTE, location)
        check_compression_ratio(entries, location)
        for inner_parts, entry in visible_zip_entries(archive):
            read = partial(_read_member, archive, entry, inner_parts[-1])
            self.add_file((*parts, *inner_parts), entry.file_size, read, depth=depth)


def _read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    content = read_zip_entry(archive, entry)
    if content is None:
        raise refusal("damaged-file", Location(name))
    return content
