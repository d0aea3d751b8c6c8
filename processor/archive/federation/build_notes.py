"""Notes what each part of `public/` was made from, so that only stale parts are made again."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from processor.archive.federation.folder import FederationFolder
from processor.model.problems import refusal_for_write_error
from processor.text.digest import short_digest
from processor.version import __version__
from processor.writers.atomic import write_atomically

_NOTES_FORMAT = 2  # Raise this when a part's result takes another shape.
_GENERATED_FILE_PATTERNS = (
    "ratings-????-??.*",
    "swiss-manager-????-??.xlsx",
    "corrections-*.xlsx",
    "site/data/**/*.js",
    "site/list-*.html",
    "site/logo.*",
)


class BuildNotes:
    """The notes are kept in the cache, one for each part.

    A part is written beside `public/`, and nothing moves into it until every part has been made.
    """

    def __init__(self, folder: FederationFolder) -> None:
        self.folder = folder
        self.staging_dir = folder.path / ".public.partial"
        self.files: set[Path] = set()  # These are the parts' files so far, as in `public/`.
        self._notes_dir = folder.cache_dir / "public"
        self._new_notes: dict[str, dict[str, Any]] = {}

    @contextmanager
    def staging(self) -> Iterator[None]:
        """Puts the parts that are built in this context in place, unless any of them fails."""
        shutil.rmtree(self.staging_dir, ignore_errors=True)
        try:
            yield
            self._move_into_place()
            self.delete_unused_files()
        finally:
            shutil.rmtree(self.staging_dir, ignore_errors=True)

    def forget_all(self) -> None:
        shutil.rmtree(self._notes_dir, ignore_errors=True)

    def build_if_stale(
        self, name: str, sources: object, build: Callable[[], tuple[Iterable[Path], Any]]
    ) -> Any:
        """Builds a part, unless its sources and its files are as its note says.

        `build` writes the part's files under `staging_dir`. It returns their paths, and a result
        with whatever later parts need to know. This method returns that result, whether it is new
        or from the note.
        """
        digest = short_digest((__version__, _NOTES_FORMAT, sources))
        with suppress(OSError, ValueError, KeyError, TypeError):
            note = json.loads((self._notes_dir / f"{name}.json").read_bytes())
            if note["stamp"] == digest and note["files"] == self._sizes_and_dates(note["files"]):
                self.files.update(self.folder.public_dir / file for file in note["files"])
                return note["gives"]
        paths, result = build()
        files = [path.relative_to(self.staging_dir).as_posix() for path in paths]
        self.files.update(self.folder.public_dir / file for file in files)
        self._new_notes[name] = {"stamp": digest, "files": files, "gives": result}
        return result

    def _move_into_place(self) -> None:
        files = [file for note in self._new_notes.values() for file in note["files"]]
        target = self.folder.public_dir
        try:
            for file in files:
                target = self.folder.public_dir / file
                if target.exists():
                    # If Excel has the file open, this fails before anything has been replaced.
                    target.open("rb+").close()
            for file in files:
                target = self.folder.public_dir / file
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(self.staging_dir / file, target)
        except OSError as error:
            raise refusal_for_write_error(error, target) from error
        for name, note in self._new_notes.items():
            note["files"] = self._sizes_and_dates(note["files"])
            write_atomically(self._notes_dir / f"{name}.json", json.dumps(note).encode())

    def _sizes_and_dates(self, files: Iterable[str]) -> dict[str, list[int]]:
        """Returns each file's size and time of writing, by its path within `public/`."""
        stats_by_file = {}
        for file in files:
            stat = (self.folder.public_dir / file).stat()
            stats_by_file[file] = [stat.st_size, stat.st_mtime_ns]
        return stats_by_file

    def generated_files(self) -> set[Path]:
        """Returns the files in `public/` that we wrote, and that may hold a player's details."""
        public_dir = self.folder.public_dir
        return {path for pattern in _GENERATED_FILE_PATTERNS for path in public_dir.glob(pattern)}

    def delete_unused_files(self) -> None:
        """Deletes our files that no part has any more. They may name a player who is hidden now."""
        public_dir = self.folder.public_dir
        for path in self.generated_files() - self.files:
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
