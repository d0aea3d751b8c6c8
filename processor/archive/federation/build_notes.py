"""Notes what each part of `public/` was made from, so that only stale parts are made again."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from processor.archive.federation.folder import FederationFolder
from processor.text.digest import short_digest
from processor.version import __version__
from processor.writers.atomic import write_atomically

_GENERATED_FILE_PATTERNS = (
    "ratings-????-??.*",
    "corrections-*.xlsx",
    "site/data/**/*.js",
    "site/logo.*",
)


@dataclass
class BuildNotes:
    """The notes are kept in the cache, one for each part. The public files are never read."""

    folder: FederationFolder
    files: set[Path]  # The files of the parts so far, which belong in `public/`.

    def build_if_stale(
        self, name: str, sources: object, build: Callable[[], tuple[Iterable[Path], Any]]
    ) -> Any:
        """Builds a part, unless its sources and its files are as its note says.

        `build` writes the part's files. It returns their paths, and a result with whatever later
        parts need to know. This method returns that result, whether it is new or from the note.
        """
        digest = short_digest((__version__, sources))
        note_path = self.folder.cache_dir / "public" / f"{name}.json"
        with suppress(OSError, ValueError, KeyError, TypeError):
            note = json.loads(note_path.read_bytes())
            if note["stamp"] == digest:
                noted_paths = [self.folder.public_dir / file for file in note["files"]]
                if note["files"] == self._sizes_and_dates(noted_paths):
                    self.files.update(noted_paths)
                    return note["gives"]
        paths, result = build()
        paths = list(paths)
        self.files.update(paths)
        note = {"stamp": digest, "files": self._sizes_and_dates(paths), "gives": result}
        write_atomically(note_path, json.dumps(note).encode())
        return result

    def _sizes_and_dates(self, paths: Iterable[Path]) -> dict[str, list[int]]:
        """Returns each file's size and time of writing, by its path within `public/`."""
        stats_by_file = {}
        for path in paths:
            file = path.relative_to(self.folder.public_dir).as_posix()
            stat = path.stat()
            stats_by_file[file] = [stat.st_size, stat.st_mtime_ns]
        return stats_by_file

    def delete_unused_files(self) -> None:
        """Deletes our files that no part has any more. They may name a player who is hidden now."""
        public_dir = self.folder.public_dir
        generated_files = {
            path for pattern in _GENERATED_FILE_PATTERNS for path in public_dir.glob(pattern)
        }
        for path in generated_files - self.files:
            path.unlink()
        # In reverse order, a folder comes after the folders inside it.
        for path in sorted(public_dir.glob("site/data/**/*"), reverse=True):
            if path.is_dir() and not any(path.iterdir()):
                path.rmdir()

    def delete_public_files(self, fixed_files: Iterable[str]) -> None:
        """Deletes the site too, for when no list is left.

        `fixed_files` are the names of the site's pages and scripts.
        """
        self.delete_unused_files()
        for name in fixed_files:
            (self.folder.public_dir / "site" / name).unlink(missing_ok=True)
