"""Finds the files to read, gives each a short name, and tells what kind of container it is."""

import hashlib
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from processor.language import text
from processor.loaders.context import Context
from processor.problems import Refusal, Where, refusal
from processor.records import Input

MEGABYTE = 1 << 20
HEAD = 1 << 16
CARRY_ABOUT_FILE = "carry_about.csv"
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_HIDDEN_ON_WINDOWS = 2
_SIGNATURES = {b"%PDF": "pdf", b"\x89PNG": "picture", b"\xff\xd8\xff": "picture", b"GIF8": "picture"}
_SIGNATURES |= {b"Rar!": "archive", b"7z\xbc\xaf": "archive", b"\x1f\x8b": "archive", b"{\\rtf": "document"}


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    folder_type: str = ""

    @property
    def where(self) -> Where:
        return Where(self.name)

    def as_input(self, role: str) -> Input:
        digest = hashlib.sha256()
        for path in sorted(self.path.glob("carry_*.csv")) if self.path.is_dir() else [self.path]:
            with path.open("rb") as file:
                while chunk := file.read(MEGABYTE):
                    digest.update(chunk)
        return Input(self.path, self.name, role, digest.hexdigest())

    def not_usable(self, kind: str) -> Refusal:
        return refusal("no-games", self.where, seems=text(f"seems.{kind}"))


def shown(name: str) -> str:
    """A file name that is not valid in the system's encoding must still be printable."""
    return name.encode("utf-8", "replace").decode()


def single(path: Path, context: Context) -> Source:
    whole = path.absolute()
    return Source(path, shown(whole.name), context.vocabulary.type(whole.parent.name))


def is_hidden(path: Path) -> bool:
    if path.name.startswith((".", "~$")) or path.name.lower() in _SYSTEM_FILES:
        return True
    return bool(getattr(path.lstat(), "st_file_attributes", 0) & _HIDDEN_ON_WINDOWS)


def discover(paths: Sequence[Path], context: Context) -> list[Source]:
    """In order of name, whatever the order given. Names are relative to the folder given, wherever that is."""
    found: dict[Path, tuple[Path, int, str]] = {}
    for given in sorted(paths):
        root = Path(os.path.normpath(given.absolute()))
        with guarded(Source(given, shown(str(given))), context):
            root.stat()
            for path in _walk(root, set()) if root.is_dir() else [] if root.name.startswith("~$") else [root]:
                depth = max(len(path.relative_to(root).parts), 1)
                kinds = (context.vocabulary.type(folder.name) for folder in path.parents[:depth])
                found.setdefault(path.resolve(), (path, depth, next(filter(None, kinds), "")))
    depths = {path: depth for path, depth, _ in found.values()}
    while True:
        names = {path: Path(*path.parts[-depth:]).as_posix() for path, depth in depths.items()}
        uses = Counter(names.values())
        if max(uses.values(), default=1) == 1:
            break
        depths = {path: depth + (uses[names[path]] > 1) for path, depth in depths.items()}
    return sorted((Source(path, shown(names[path]), kind) for path, _, kind in found.values()), key=lambda s: s.name)


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if (folder / CARRY_ABOUT_FILE).exists():
        yield folder  # a report of ours
    elif folder.resolve() not in seen:
        seen.add(folder.resolve())
        for path in sorted(folder.iterdir()):
            if not is_hidden(path):
                yield from _walk(path, seen) if path.is_dir() else [path]


@contextmanager
def guarded(source: Source, context: Context) -> Iterator[None]:
    """Whatever stops one file is noted, and the run goes on to the next."""
    try:
        yield
    except Refusal as refused:
        context.problems.found += refused.problems
    except FileNotFoundError:
        context.problems.error("not-found", source.where)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        context.problems.error("damaged-file", source.where)
    except OSError as error:
        context.problems.error("cannot-open", source.where, cause=error.strerror or error)
    except MemoryError:
        context.problems.error("out-of-memory", source.where)


def container(source: Source) -> str:
    """xlsx, ods, xls, zip or text, by the content and never the extension."""
    source.path.stat()
    if not source.path.is_file():
        raise source.not_usable("binary")
    with source.path.open("rb") as file:
        head = file.read(HEAD)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return "xls"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped(source)
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise source.not_usable(kind)
    return "text"


def _zipped(source: Source) -> str:
    try:
        with zipfile.ZipFile(source.path) as archive:
            names = set(archive.namelist())
            locked = any(member.flag_bits & 1 for member in archive.infolist())
    except ValueError as error:
        raise zipfile.BadZipFile from error
    if locked or "encrypted-package" in names:
        raise refusal("password", source.where)
    if "word/document.xml" in names:
        raise source.not_usable("document")
    if "xl/workbook.bin" in names:
        raise source.not_usable("other_workbook")
    return "xlsx" if "xl/workbook.xml" in names else "ods" if "content.xml" in names else "zip"
