"""Something to read, wherever its bytes are: on the disk, in an upload, or in an archive."""

import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import pandas as pd

from processor.model.inputs import InputFile, Role
from processor.model.phrase import phrase
from processor.model.places import Where
from processor.model.problems import Refusal, refusal

MEGABYTE = 1 << 20
HEAD = 1 << 16  # bytes by which a file's kind is told


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: Path | bytes | pd.DataFrame
    folder_type: str = ""  # the type that its folder is named for

    @property
    def where(self) -> Where:
        return Where(self.name)

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    def open(self) -> IO[bytes]:
        if isinstance(self.content, Path):
            return self.content.open("rb")
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return io.BytesIO(self.content.to_csv(index=False).encode("utf-8", "replace"))

    def read(self, most: int = -1) -> bytes:
        with self.open() as file:
            return file.read(most)

    @property
    def megabytes(self) -> float:
        with self.open() as file:
            return file.seek(0, io.SEEK_END) / MEGABYTE

    def as_input(self, role: Role) -> InputFile:
        return InputFile(self.path, self.name, role, checksum([self]))

    def not_usable(self, kind: str) -> Refusal:
        return refusal("no-games", self.where, seems=phrase(f"seems.{kind}"))


def checksum(sources: Iterable[Source]) -> str:
    digest = hashlib.sha256()
    for source in sources:
        with source.open() as file:
            while chunk := file.read(MEGABYTE):
                digest.update(chunk)
    return digest.hexdigest()
