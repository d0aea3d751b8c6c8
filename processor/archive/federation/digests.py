"""Digests of files, by which the folder knows that something has changed."""

import time
from functools import lru_cache
from pathlib import Path

from processor.loaders.containers.sources import Source, sources_digest

# A file's clock may tick as seldom as every two seconds, and a second write within a tick leaves no trace.
_SETTLED_NANOSECONDS = 3 * 10**9


def file_digest(path: Path) -> str:
    """Returns the SHA-256 of a file, or of the carry-over in a report's CSV folder.

    A file's size and dates only save hashing it again while the program runs.
    """
    if path.is_dir():
        return sources_digest(
            Source(table.name, table) for table in sorted(path.glob("carry_*.csv"))
        )
    facts = path.stat()
    if time.time_ns() - max(facts.st_mtime_ns, facts.st_ctime_ns) < _SETTLED_NANOSECONDS:
        return sources_digest([Source(path.name, path)])
    return _remembered(
        path.absolute(), (facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)
    )


@lru_cache(1 << 15)
def _remembered(path: Path, _facts: tuple[int, ...]) -> str:
    return sources_digest([Source(path.name, path)])


def file_digests(files: dict[str, Path]) -> dict[str, str]:
    return {name: file_digest(path) for name, path in files.items()}
