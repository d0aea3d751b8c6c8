"""What each part of `public/` was made from, so that only the parts that would differ are made again."""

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


@dataclass
class BuildNotes:
    """The notes are in the cache. The public files themselves are never read."""

    folder: FederationFolder
    files: set[Path]  # those that belong in `public/`, so far

    def build_if_stale(
        self, name: str, sources: object, make: Callable[[], tuple[Iterable[Path], Any]]
    ) -> Any:
        """`make` writes files and gives them, with whatever later parts need to know."""
        stamp = short_digest((__version__, sources))
        note = self.folder.cache_dir / "public" / f"{name}.json"
        with suppress(OSError, ValueError, KeyError, TypeError):
            known = json.loads(note.read_bytes())
            if known["stamp"] == stamp and known["files"] == self._facts(
                map(self.folder.public_dir.joinpath, known["files"])
            ):
                self.files.update(map(self.folder.public_dir.joinpath, known["files"]))
                return known["gives"]
        paths, gives = make()
        paths = list(paths)
        self.files.update(paths)
        write_atomically(
            note, json.dumps({"stamp": stamp, "files": self._facts(paths), "gives": gives}).encode()
        )
        return gives

    def _facts(self, paths: Iterable[Path]) -> dict[str, list[int]]:
        return {
            path.relative_to(self.folder.public_dir).as_posix(): [
                path.stat().st_size,
                path.stat().st_mtime_ns,
            ]
            for path in paths
        }

    def delete_unused_files(self) -> None:
        """Files of ours that no part has any more. They may name a player who is hidden now."""
        ours = ("ratings-????-??.*", "corrections-*.xlsx", "site/data/**/*.js", "site/logo.*")
        for path in {
            path for pattern in ours for path in self.folder.public_dir.glob(pattern)
        } - self.files:
            path.unlink()
        for path in sorted(self.folder.public_dir.glob("site/data/**/*"), reverse=True):
            if path.is_dir() and not any(path.iterdir()):
                path.rmdir()

    def delete_public_files(self, fixed_files: Iterable[str]) -> None:
        """With no list left, the site goes too. `fixed_files` are the names of its pages and scripts."""
        self.delete_unused_files()
        for name in fixed_files:
            (self.folder.public_dir / "site" / name).unlink(missing_ok=True)
