"""Something to read, wherever its bytes are: on the disk, in an upload, or in an archive."""

import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd

from processor.model.inputs import FileRole, InputFile
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal

MEGABYTE = 1 << 20
SNIFF_BYTES = 1 << 16  # bytes by which a file's kind is told
# A pairing program's own files, and the program.
_OWN_FILES = {
    **dict.fromkeys(
        (".tun", ".tunx", ".tur", ".turx", ".tum", ".tumx", ".tut", ".tutx"), "Swiss-Manager"
    ),
    **dict.fromkeys((".veg", ".vegx", ".vegz"), "Vega"),
    ".swt": "Swiss-Chess",
    ".papi": "Papi",
    ".trn": "Swiss Perfect",
}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: Path | bytes | pd.DataFrame
    folder_rating_type: str = ""  # the type that its folder is named for
    archive_name: str = ""  # the zip or mail on the disk that it came out of
    is_incidental: bool = False  # such as the text of a mail: it may hold games, and need not

    @property
    def location(self) -> Location:
        return Location(self.name)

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

    def as_input_file(self, role: FileRole) -> InputFile:
        return InputFile(self.path, self.name, role, sources_digest([self]))

    @property
    def pairing_program(self) -> str:
        """The pairing program whose own file this is, by its name."""
        return _OWN_FILES.get(PurePosixPath(self.name).suffix.lower(), "")

    def unusable_error(self, kind: str) -> Refusal:
        if self.pairing_program:
            return refusal(
                "no-games",
                self.location,
                seems=phrase("seems.own_file", program=self.pairing_program),
            )
        return refusal("no-games", self.location, seems=phrase(f"seems.{kind}"))


def sources_digest(sources: Iterable[Source]) -> str:
    digest = hashlib.sha256()
    for source in sources:
        with source.open() as file:
            while chunk := file.read(MEGABYTE):
                digest.update(chunk)
    return digest.hexdigest()
