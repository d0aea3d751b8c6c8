"""Works out, from a federation's folder, who is hidden and which IDs are private."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from processor.archive.privacy.hidden import (
    SavedHidden,
    read_saved_hidden,
    read_stand_ins,
    save_hidden,
)
from processor.archive.privacy.public_names import read_public_names
from processor.archive.statements import read_merged_ids
from processor.archive.stored_report import StoredReport
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.players import published_guests
from processor.jobs.public.month import default_privacy
from processor.model.inputs import Players
from processor.model.locations import NOWHERE
from processor.model.problems import Problem, Problems, Remedy, RemedyKind, Severity
from processor.model.report.privacy import NationalIds, bare_id
from processor.report.privacy.censor import expand_ids
from processor.report.privacy.ids import IdPolicy, StandIns, holds_private_number
from processor.report.privacy.settings import PrivacySettings
from processor.resolve.decisions import is_local_id
from processor.resolve.identity.register import apply_register, find_crossed_rows
from processor.text.language import Language
from processor.text.names.index import NameIndex


class Secrets:
    """What the folder says is private. Where it leaves a doubt, the safer reading is taken."""

    def __init__(self, federation: Federation, latest_report: StoredReport) -> None:
        self._federation = federation
        self._saved = read_saved_hidden(federation.folder) or SavedHidden()
        self._listed_players = Players.from_table(latest_report.players)
        self._players = apply_register(self._listed_players, federation.register).players
        self._former_ids = read_merged_ids(latest_report)
        answer = NationalIds(federation.settings.national_ids)
        self.id_policy = IdPolicy.of(self._listed_players, answer)

    def check_register(self) -> None:
        """Refuses a row whose name and ID are two players, since it may hide the wrong one."""
        errors = find_crossed_rows(self._listed_players, self._federation.register)
        Problems(list(errors)).stop_on_errors()

    @cached_property
    def _names_by_id(self) -> dict[str, str]:
        """Returns the players, and the guests too if one of those may be hidden."""
        names_by_id = dict(zip(self._listed_players.id, self._listed_players.name, strict=True))
        federation = self._federation
        unknown_ids = set(map(bare_id, federation.hidden_ids))
        if unknown_ids:
            unknown_ids -= set(map(bare_id, [*names_by_id, *self._former_ids]))
            unknown_ids -= {bare_id(key) for key, name in self._saved.names_by_id.items() if name}
        if unknown_ids:
            return published_guests(federation, federation.options.progress) | names_by_id
        return names_by_id

    @property
    def present_ids(self) -> set[str]:
        """Returns the IDs of the latest list's players, with those that they have had."""
        return {*self._listed_players.id, *self._former_ids}

    def _ids_of(self, *player_ids: str) -> set[str]:
        """Returns these IDs, and all the others that the same players have had."""
        return {
            *player_ids,
            *expand_ids(set(map(bare_id, player_ids)), (), self._former_ids),
            *(same for given in player_ids for same in self._ids_by_bare_id[bare_id(given)]),
        }

    @cached_property
    def _ids_by_bare_id(self) -> dict[str, list[str]]:
        ids_by_bare_id = defaultdict(list)
        for player_id in self._names_by_id:
            ids_by_bare_id[bare_id(player_id)].append(player_id)
        return ids_by_bare_id

    def _names_of(self, player_id: str) -> list[str]:
        """Returns a player's names, with the present one first."""
        register = self._federation.register
        names = []
        for known_id in dict.fromkeys([player_id, *sorted(self._ids_of(player_id))]):
            names += register[known_id].names if known_id in register else []
            names.append(self._names_by_id.get(known_id, ""))
            names.append(self._saved.names_by_id.get(known_id, ""))
        return [name for name in dict.fromkeys(names) if name]

    @cached_property
    def _hidden_ids(self) -> set[str]:
        return self._ids_of(*self._federation.hiding.all_ids)

    @cached_property
    def hidden_names_by_id(self) -> dict[str, str]:
        """Returns those whom a row hides or once hid, under that row's ID. A name may be blank."""
        federation = self._federation
        ids = sorted({*federation.hidden_ids, *federation.hiding.lost_ids()})
        return {player_id: next(iter(self._names_of(player_id)), "") for player_id in ids}

    @cached_property
    def newly_hidden_ids(self) -> set[str]:
        """Returns every ID of those whom the last public files did not hide."""
        return self._hidden_ids - self._ids_of(*self._saved.names_by_id)

    @property
    def newly_hidden_names(self) -> list[str]:
        """Returns their names on the lists, which show if a row has the wrong ID."""
        return [
            self._listed_name(player_id) or name or player_id
            for player_id, name in self.hidden_names_by_id.items()
            if not self.newly_hidden_ids.isdisjoint(self._ids_of(player_id))
        ]

    def _listed_name(self, player_id: str) -> str:
        ids = self._ids_by_bare_id[bare_id(player_id)]
        return self._names_by_id[ids[0]] if ids else ""

    @cached_property
    def _doubtful_namesakes(self) -> dict[str, str]:
        """Returns the players who may be the ones whom a row was meant to hide, with the row's ID.

        A row's ID may be mistyped, or the player may have been given another since. An ID that was
        made from a name goes when a correction spells that name otherwise.
        """
        register = self._federation.register
        listed_ids = set(self._players.id)
        sought_names = {name: key for key, name in self.hidden_names_by_id.items() if name}
        unlisted_names = [
            name
            for name, player_id in sought_names.items()
            if listed_ids.isdisjoint(self._ids_of(player_id))
        ]
        index = NameIndex(self._players.name)
        rows_by_name = index.find_namesakes(sought_names) | index.find_alike(unlisted_names)

        namesakes = {}
        for name, rows in rows_by_name.items():
            may_be_respelt = name in unlisted_names and is_local_id(sought_names[name])
            for player_id in self._players.id[rows]:
                # A row with a name of their own shows that the officer knows of both.
                has_own_row = player_id in register and register[player_id].name
                is_known = has_own_row and not may_be_respelt
                is_settled = is_known or player_id in self._hidden_ids or self._is_shown(player_id)
                if not is_settled and not self._differ_in_age(sought_names[name], player_id):
                    namesakes[player_id] = sought_names[name]
        return namesakes

    def _differ_in_age(self, hidden_id: str, other_id: str) -> bool:
        """Says whether the lists give them two years of birth, and so show them to be two people.

        A row with a name may have been meant for either, whatever its ID.
        """
        register = self._federation.register
        if hidden_id in register and register[hidden_id].name:
            return False
        years_by_id = self._birth_years_by_id
        hidden_years = {years_by_id.get(key, 0) for key in self._ids_of(hidden_id)} - {0}
        return bool(hidden_years) and years_by_id[other_id] not in {0, *hidden_years}

    @cached_property
    def _birth_years_by_id(self) -> dict[str, int]:
        return dict(zip(self._players.id, self._players.birth_year.tolist(), strict=True))

    def _is_shown(self, player_id: str) -> bool:
        hiding = self._federation.hiding
        return player_id in self._saved.shown_ids or hiding.is_said_to_be_shown(player_id)

    def privacy_settings(self, say: Language) -> PrivacySettings:
        federation = self._federation
        hidden_ids = sorted(self._hidden_ids | self._ids_of(*self._doubtful_namesakes))
        shown_by_rows = federation.hiding.bare_shown_ids if hidden_ids else set()
        national_ids = frozenset(
            [*self._listed_players.national_id, *(r.national_id for r in federation.register_rows)]
        )
        return replace(
            default_privacy(federation.settings.public_birth, say),
            hidden_players={
                player_id: tuple(self._names_of(player_id)) for player_id in hidden_ids
            },
            shown_ids=tuple(sorted(self._saved.shown_ids | shown_by_rows)),
            id_policy=self.id_policy,
            public_names=read_public_names(federation.folder.public_names_path),
            national_ids=national_ids,
            stand_ins=self._stand_ins(national_ids),
        )

    def _stand_ins(self, national_ids: frozenset[str]) -> StandIns:
        """Returns the saved stand-ins, and one for each of the latest list's new players."""
        stand_ins = StandIns(read_stand_ins(self._federation.folder))
        # Release 2.0 numbered namesakes among these players alone.
        is_own_national_id = self._listed_players.id == self._listed_players.national_id
        players = self._players.rows(np.argsort(~is_own_national_id, kind="stable"))
        stand_ins.add(
            (player_id, name)
            for player_id, name in zip(players.id, players.name, strict=True)
            if self.id_policy.is_private(player_id, national_ids)
        )
        return stand_ins

    @property
    def _shown_player_names(self) -> list[str]:
        players = zip(self._players.id, self._players.name, strict=True)
        return [name for player_id, name in players if player_id not in self._hidden_ids]

    def questions(self) -> Iterator[Problem]:
        """Yields the doubts about IDs and hidden players."""
        if self.id_policy.is_in_question:
            yield Problem(Severity.ERROR, "ids-look-national", NOWHERE, {})
        elif self.id_policy.answer is NationalIds.NOT_SAID and not self.id_policy.are_all_private:
            players = zip(self._players.id, self._players.name, strict=True)
            names = [name for key, name in players if self.id_policy.is_private(key, ())]
            if names:
                yield Problem(Severity.WARNING, "id-withheld", NOWHERE, {"names": names})
        if names := [name for name in self._shown_player_names if holds_private_number(name)]:
            yield Problem(Severity.WARNING, "name-holds-number", NOWHERE, {"names": names})
        for player_id, row_id in self._doubtful_namesakes.items():
            details = {
                "name": self.hidden_names_by_id[row_id],
                "other": row_id,
                "listed": self._names_of(player_id)[0],
                "id": player_id,
            }
            remedies = (
                Remedy(RemedyKind.KEEP_HIDDEN, key=player_id),
                Remedy(RemedyKind.SHOW, key=player_id),
            )
            yield Problem(Severity.ERROR, "hidden-namesake", NOWHERE, details, remedies=remedies)

    def save(self) -> None:
        """Remembers who is hidden, so that they stay hidden if the register is lost."""
        shown_ids = self._saved.shown_ids - self._hidden_ids
        save_hidden(self._federation.folder, SavedHidden(self.hidden_names_by_id, shown_ids))
