"""Recognises a player who withdrew and entered again, and so has two rows in one event."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from processor.model.arrays import NO_ROW, Array, group_rows, split_by_key
from processor.model.codes import PLAYED
from processor.model.decisions import Decision, DecisionKind, Question, Suggestion
from processor.model.resolved import DatedGames
from processor.resolve.answers.targets import applies_to_event
from processor.resolve.games import round_positions
from processor.resolve.identity.roster import Roster
from processor.text.names.folding import name_key
from processor.text.names.similarity import NameLikeness, compare_names

# Eren and Ceren Kaya under one ID are likelier to be brother and sister than one player.
_OTHER_PEOPLE = (NameLikeness.MISSPELT, NameLikeness.OTHER)


@dataclass(frozen=True)
class ReEntry:
    """Two numbered rows of one event. Pairings may give a row an entry for each colour."""

    main_entries: Array
    other_entries: Array  # These are taken to be the player of the main ones.


class ReEntryMatcher:
    """Joins the two rows. Until the officer has confirmed that, there is one question about it."""

    def __init__(self, roster: Roster, games: DatedGames) -> None:
        self.roster = roster
        self.entries = roster.entries
        self.games = games
        self.re_entries: list[ReEntry] = []

    def set_other_rows_aside(self) -> None:
        """Keeps each second row from the matchers, which would ask who else it could be."""
        roster = self.roster
        for re_entry in self._find_rows_of_one_player():
            if roster.is_re_entry[re_entry.other_entries].any():
                continue
            if decision := self._find_decision(re_entry):
                roster.decisions.mark_used(decision)
            elif self._needs_question(re_entry):
                self._ask(re_entry)
            else:
                continue
            roster.is_re_entry[re_entry.other_entries] = True
            self.re_entries.append(re_entry)
        roster.is_decided |= roster.is_re_entry

    def match_other_rows(self) -> None:
        """Gives each second row the player whom the main one has turned out to be."""
        players = self.roster.player_of_entry
        for re_entry in reversed(self.re_entries):
            entries = re_entry.other_entries
            players[entries[players[entries] == NO_ROW]] = players[re_entry.main_entries[0]]

    def _find_rows_of_one_player(self) -> Iterator[ReEntry]:
        """Yields the rows with games that share an ID, and then those that share a name."""
        roster = self.roster
        entries = self.entries
        numbers = entries.start_number
        is_row_with_games = (numbers > 0) & roster.has_played & ~roster.is_left_out
        for keys in (roster.entry_ids, entries.name):
            rows = np.flatnonzero(is_row_with_games & (keys != ""))
            groups, first_in_group = group_rows(entries.event[rows], keys[rows])
            is_another_row = numbers[rows] != numbers[rows[first_in_group]][groups]
            is_shared = np.isin(groups, groups[is_another_row])
            for group in split_by_key(groups[is_shared], rows[is_shared]):
                group = group[~roster.is_re_entry[group]]
                if len(set(roster.entry_ids[group]) - {""}) > 1:
                    continue
                # The main row is the first that has an ID.
                main_row, *other_rows = sorted(
                    split_by_key(numbers[group], group),
                    key=lambda row: not roster.entry_ids[row[0]],
                )
                yield from (ReEntry(main_row, other_row) for other_row in other_rows)

    def _find_decision(self, re_entry: ReEntry) -> Decision | None:
        entries = self.entries
        rows = [re_entry.main_entries[0], re_entry.other_entries[0]]
        event = self.roster.event_of(rows[0])
        for decision in self.roster.decisions.of_kind(DecisionKind.RE_ENTRY):
            if decision.name:
                is_named = name_key(decision.name) in map(name_key, entries.name[rows])
            else:
                is_named = decision.id in entries.id[rows]
            has_number = not decision.number or decision.number in entries.start_number[rows]
            if is_named and has_number and applies_to_event(decision, event):
                return decision
        return None

    def _needs_question(self, re_entry: ReEntry) -> bool:
        """Says whether nobody has said who the rows are, and they look like one person's."""
        entries = self.entries
        rows = [re_entry.main_entries[0], re_entry.other_entries[0]]
        if self.roster.is_decided[rows].any():
            return False
        names = entries.name[rows]
        if all(names) and compare_names(*names) in _OTHER_PEOPLE:
            return False
        details = (entries.birth_year, entries.sex, entries.federation, entries.national_id)
        if any(len(set(filter(None, values[rows]))) > 1 for values in details):
            return False
        has_one_id = all(self.roster.entry_ids[rows])
        if not has_one_id and len(set(np.maximum(entries.rating[rows], 0))) > 1:
            return False
        return self._is_one_after_the_other(re_entry)

    @cached_property
    def _played_games_by_event(self) -> dict[int, Array]:
        games = self.games
        played = np.flatnonzero(games.status == PLAYED)
        return {
            int(games.event[rows[0]]): rows for rows in split_by_key(games.event[played], played)
        }

    def _is_one_after_the_other(self, re_entry: ReEntry) -> bool:
        """Says whether the rows share no round, or one stopped and the other played on."""
        games = self.games
        rows = self._played_games_by_event[int(self.entries.event[re_entry.main_entries[0]])]
        is_main, is_other = (
            np.isin(games.white[rows], entries) | np.isin(games.black[rows], entries)
            for entries in (re_entry.main_entries, re_entry.other_entries)
        )
        have_met = (is_main & is_other).any()
        if have_met or not all(games.round[rows[is_main | is_other]]):
            return False
        rounds = round_positions(games.event[rows], games.round[rows])
        main_rounds = set(rounds[is_main].tolist())
        other_rounds = set(rounds[is_other].tolist())
        return main_rounds.isdisjoint(other_rounds) or max(main_rounds) != max(other_rounds)

    def _ask(self, re_entry: ReEntry) -> None:
        entries = self.entries
        entry = int(re_entry.other_entries[0])
        event = self.roster.event_of(entry)
        name = entries.name[entry]
        has_one_id = entries.id[entry] and entries.id[re_entry.main_entries[0]]
        question = Question(
            (DecisionKind.RE_ENTRY, DecisionKind.NEW_PLAYER),
            name=name,
            id="" if name else entries.id[entry],
            event=event.unique_name,
            number=int(entries.start_number[entry]),
            suggestion=Suggestion(DecisionKind.RE_ENTRY) if has_one_id else None,
            event_name=event.name,
        )
        self.roster.context.problems.error(
            "re-entry",
            self.roster.locate([entry]),
            question,
            name=name or entries.id[entry],
            number=question.number,
            other=int(entries.start_number[re_entry.main_entries[0]]),
        )
