"""Digests of files, by which the folder knows that something has changed."""

import time
from functools import lru_cache
from pathlib import Path

from processor.loaders.containers.sources import Source, sources_digest

# A file's clock may tick as seldom as every two seconds, and a second write within a tick leaves
# no trace. So the digest of a file that was written this recently is not cached.
_RECENT_NANOSECONDS = 3 * 10**9
_CACHED_DIGESTS = 131_072  # This is well over the files of the largest import.


def file_digest(path: Path) -> str:
    """Returns the SHA-256 of a file, or of the carry-over in a report's CSV folder.

    A file's size and dates only save hashing it again while the program runs.
    """
    if path.is_dir():
        table_paths = sorted(path.glob("carry_*.csv"))
        return sources_digest(Source(table_path.name, table_path) for table_path in table_paths)
    stat = path.stat()
    age_nanoseconds = time.time_ns() - max(stat.st_mtime_ns, stat.st_ctime_ns)
    if age_nanoseconds < _RECENT_NANOSECONDS:
        return sources_digest([Source(path.name, path)])
    cache_key = (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    return _cached_digest(path.absolute(), cache_key)


@lru_cache(_CACHED_DIGESTS)
def _cached_digest(path: Path, _cache_key: tuple[int, ...]) -> str:
    return sources_digest([Source(path.name, path)])


def file_digests(paths_by_name: dict[str, Path]) -> dict[str, str]:
    return {name: file_digest(path) for name, path in paths_by_name.items()}
