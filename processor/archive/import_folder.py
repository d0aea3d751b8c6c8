"""An import that was begun in the app: the files that were dropped, and the officer's changes.

Both lie in `kept/import/`, so the import can be taken up again on another day.
"""

import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from processor.archive.federation.folder import FederationFolder
from processor.loaders.containers.discovery import is_hidden
from processor.model.locations import Location
from processor.model.problems import refusal
from processor.resources import setting
from processor.writers.atomic import write_atomically

CHOICES_FORMAT: Final = 1
_MONTH_OR_BLANK = r"^((19|20|21)\d\d-(0[1-9]|1[0-2]))?$"
_FIRST_DAY = date(setting("plausible", "earliest_event_year"), 1, 1)
_Day = Annotated[date, Field(ge=_FIRST_DAY, lt=date(2199, 1, 1))]  # A month's name ends there.


class RowChoice(BaseModel):
    """What the officer has changed in one row of the table. A blank field is as it was found."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    type: Literal["", "standard", "rapid", "blitz"] = ""
    start: _Day | None = None
    end: _Day | None = None
    period: Annotated[str, StringConstraints(pattern=_MONTH_OR_BLANK)] = ""
    is_wanted: bool | None = None  # True overrules every doubt, and False leaves the row out.


class _ChoicesFile(BaseModel):
    format: Literal[1]
    rows: dict[str, RowChoice]


@dataclass(frozen=True)
class ImportFolder:
    folder: FederationFolder

    @property
    def path(self) -> Path:
        return self.folder.kept_dir / "import"

    @property
    def files_dir(self) -> Path:
        return self.path / "files"

    @property
    def _choices_path(self) -> Path:
        return self.path / "choices.json"

    def sources(self) -> list[Path]:
        """Returns the files, folders and zips that were dropped."""
        return sorted(path for path in self.files_dir.glob("*") if not is_hidden(path))

    def read_choices(self) -> dict[str, RowChoice]:
        with suppress(FileNotFoundError):
            try:
                return _ChoicesFile.model_validate_json(self._choices_path.read_bytes()).rows
            except ValidationError as error:
                raise refusal("import-choices-unread", Location(str(self._choices_path))) from error
        return {}

    def save_choices(self, choices_by_key: dict[str, RowChoice]) -> None:
        content = _ChoicesFile(format=CHOICES_FORMAT, rows=choices_by_key)
        write_atomically(
            self._choices_path, content.model_dump_json(exclude_defaults=True).encode()
        )

    def delete_sources(self, names: Collection[str]) -> None:
        """Deletes our copies of what was dropped. With the last, the officer's changes go too."""
        for path in self.sources():
            if path.name in names and path.is_dir():
                shutil.rmtree(path)
            elif path.name in names:
                path.unlink()
        if not self.sources():
            shutil.rmtree(self.path, ignore_errors=True)
