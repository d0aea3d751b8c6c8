"""Decides which IDs are private, and what stands in for them."""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import count

from processor.model.inputs import Players
from processor.model.report.privacy import NationalIds
from processor.model.report.public import STAND_IN_DIGITS
from processor.resources import load_config
from processor.text.names.folding import name_key

# The program made these up from a name, for a newcomer or a guest.
_MADE_UP_ID = re.compile(r"[LG]\d{9}")
_LONG_NUMBER_OR_DATE = re.compile(r"\d{4}|\d\d?[./]\d\d?[./]\d\d")


@cache
def _identity_number_pattern() -> re.Pattern[str]:
    patterns = load_config("settings.toml")["privacy"]["identity_numbers"]
    return re.compile("|".join(patterns), re.IGNORECASE)


def looks_like_identity_number(player_id: str) -> bool:
    return bool(_identity_number_pattern().fullmatch(player_id))


def holds_private_number(name: str) -> bool:
    """Says whether a name has what may be an identity number, or a date or year of birth."""
    return bool(_LONG_NUMBER_OR_DATE.search(name))


@dataclass(frozen=True)
class IdPolicy:
    """Which of a federation's IDs are private."""

    answer: NationalIds = NationalIds.NOT_SAID
    came_as_national: bool = False  # A list had them in a column of national IDs.
    look_national: bool = False  # Most of them look like identity numbers.

    @classmethod
    def of(cls, players: Players, answer: NationalIds) -> "IdPolicy":
        given_ids = [player_id for player_id in players.id if not _MADE_UP_ID.fullmatch(player_id)]
        lookalike_count = sum(map(looks_like_identity_number, given_ids))
        return cls(
            answer,
            came_as_national=bool((players.id == players.national_id).any()),
            look_national=2 * lookalike_count > len(given_ids),
        )

    @property
    def are_all_private(self) -> bool:
        if self.answer is NationalIds.NOT_SAID:
            return self.came_as_national or self.look_national
        return self.answer is NationalIds.YES

    @property
    def is_in_question(self) -> bool:
        is_known = self.answer is not NationalIds.NOT_SAID or self.came_as_national
        return self.look_national and not is_known

    def is_private(self, player_id: str, national_ids: Collection[str]) -> bool:
        if not player_id or _MADE_UP_ID.fullmatch(player_id):
            return False
        if self.are_all_private:
            return True
        if not looks_like_identity_number(player_id):
            return player_id in national_ids and self.answer is not NationalIds.NO
        # The officer's answer was about the usual ID, and not about a stray identity number.
        is_answered_for = self.look_national and player_id not in national_ids
        return not is_answered_for


class StandIns:
    """What the public sees in place of each private ID. Once given, a stand-in never changes."""

    def __init__(self, stand_ins_by_id: dict[str, str] | None = None) -> None:
        self.by_id = dict(stand_ins_by_id or {})
        self._used = set(self.by_id.values())

    def add(self, ids_and_names: Iterable[tuple[str, str]]) -> None:
        """Gives each ID a stand-in, if it has none. It is made from the name, never from the ID."""
        for player_id, name in ids_and_names:
            if player_id not in self.by_id:
                candidates = (_make_stand_in(name, number) for number in count(1))
                stand_in = next(
                    candidate for candidate in candidates if candidate not in self._used
                )
                self.by_id[player_id] = stand_in
                self._used.add(stand_in)


def _make_stand_in(name: str, namesake_number: int) -> str:
    """Release 2.0 made them so too, and players' links rest on it."""
    numbered_name = f"{name_key(name)}|{namesake_number}"
    digest = hashlib.sha256(numbered_name.encode("utf-8", "replace")).hexdigest()
    number = int(digest, 16) % 10**STAND_IN_DIGITS
    return f"P{number:0{STAND_IN_DIGITS}}"
