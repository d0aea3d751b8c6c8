"""A source is something to read, whether it is on the disk, in an upload or in an archive."""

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
SNIFF_BYTES = 1 << 16  # A file's format is told from this many of its first bytes.
_SWISS_MANAGER = "Swiss-Manager"
# These are the extensions of pairing programs' own files.
_PROGRAM_BY_EXTENSION = {
    **dict.fromkeys(
        (".tun", ".tunx", ".tur", ".turx", ".tum", ".tumx", ".tut", ".tutx"), _SWISS_MANAGER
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
    folder_rating_type: str = ""  # The type that its folder is named for.
    archive_name: str = ""  # The zip or mail on the disk that it came out of.
    is_incidental: bool = False  # It may hold games but need not, like the text of a mail.

    @property
    def location(self) -> Location:
        return Location(self.name)

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    def open(self) -> IO[bytes]:
        """Opens the content as a binary file. A DataFrame is given as CSV."""
        if isinstance(self.content, Path):
            return self.content.open("rb")
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return io.BytesIO(self.content.to_csv(index=False).encode("utf-8", "replace"))

    def read(self, max_bytes: int = -1) -> bytes:
        with self.open() as file:
            return file.read(max_bytes)

    @property
    def megabytes(self) -> float:
        with self.open() as file:
            return file.seek(0, io.SEEK_END) / MEGABYTE

    def as_input_file(self, role: FileRole) -> InputFile:
        return InputFile(self.path, self.name, role, sources_digest([self]))

    @property
    def pairing_program(self) -> str:
        """The pairing program whose own file this is, to judge by its extension, or else ""."""
        return _PROGRAM_BY_EXTENSION.get(PurePosixPath(self.name).suffix.lower(), "")

    def unusable_error(self, description_key: str) -> Refusal:
        """Returns a refusal that says what the file seems to be, by a key under [seems]."""
        if self.pairing_program == _SWISS_MANAGER:
            description = phrase("seems.other_swiss_manager")
        elif self.pairing_program:
            description = phrase("seems.own_file", program=self.pairing_program)
        else:
            description = phrase(f"seems.{description_key}")
        return refusal("no-games", self.location, seems=description)


def sources_digest(sources: Iterable[Source]) -> str:
    """Returns the SHA-256 of the sources' contents, taken one after another."""
    digest = hashlib.sha256()
    for source in sources:
        with source.open() as file:
            while chunk := file.read(MEGABYTE):
                digest.update(chunk)
    return digest.hexdigest()
