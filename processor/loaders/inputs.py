"""Reads everything that one run is given."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from processor.arrays import col
from processor.language import text
from processor.loaders.companions import StartingRank, join_rounds, join_starting_ranks
from processor.loaders.contents import Contents, of_file, of_frame
from processor.loaders.context import Collector, Context
from processor.loaders.crosstable import player_rows, read_crosstable, read_table_players
from processor.loaders.decisions import read_decisions
from processor.loaders.fide_list import read_fide_list
from processor.loaders.game_list import read_game_list
from processor.loaders.rating_list import read_rating_list
from processor.loaders.report import read_report
from processor.loaders.sources import Source, discover, guarded, single
from processor.loaders.stored import Stored
from processor.loaders.trf import read_trf
from processor.months import month_text
from processor.options import Options, Table
from processor.problems import Where, refusal
from processor.records import Decision, Games, Input, Inputs, SuppliedList

_READERS = {"crosstable": read_crosstable, "games": read_game_list, "pairings": read_game_list}
_ROLES = ("list", "events", "decisions", "rules", "vocabulary", "unused")
_LIST_LAYOUTS = ("list", "starting_rank", "ranking")

Opened = tuple[Source, Callable[[], Contents], Callable[[str], Input]]


def opened(table: Table | Source, label: str, context: Context) -> Opened:
    if isinstance(table, pd.DataFrame):
        named = Source(Path(), label)
        checksum = hashlib.sha256(table.to_csv(index=False).encode("utf-8", "replace")).hexdigest()
        return named, lambda: of_frame(table, named, context), lambda role: Input(None, label, role, checksum)
    source = table if isinstance(table, Source) else single(table, context)
    return source, lambda: of_file(source, context), source.as_input


def read_lists(source: Source, contents: Contents, month: int, context: Context) -> list[SuppliedList]:
    if contents.kind == "report":
        stored = Stored(source, contents.book, context)
        if month and month != stored.period:
            raise refusal("report-month", source.where, given=month_text(month), own=month_text(stored.period))
        return [read_report(stored)]
    lists = [read_fide_list(source, context, member) for member in contents.members]
    sections = contents.having("list") or contents.having(*_LIST_LAYOUTS)
    lists += [read_rating_list(section, source, context) for section in sections]
    if not lists:
        raise refusal("not-a-list", source.where)
    for sheet in contents.other_sheets:
        context.problems.warn("sheet-without-list", Where(source.name, sheet), sheet=sheet)
    for supplied in lists:
        supplied.ratings = [replace(part, month=month or part.month) for part in supplied.ratings]
    return lists


def _name_events_without_games(games: Games, context: Context) -> None:
    """A table of players before its first round, for instance."""
    paired = set(np.unique(col(games.games, "event")[col(games.games, "black") >= 0]).tolist())
    explained = {games.events[number].where.file for number in paired}
    faulty = {problem.where.file for problem in context.problems.errors}
    for number, event in enumerate(games.events):
        if number not in paired and event.where.file not in faulty and event.layout != "games":
            where, seems = replace(event.where, events=(number,)), text("seems.no_results")
            if event.where.file in explained:
                context.problems.warn("sheet-without-games", where, seems=seems)
            else:
                context.problems.error("no-games", where, seems=seems)


class _Loader:
    def __init__(self, options: Options, context: Context) -> None:
        self.options, self.context = options, context
        self.collector = Collector()
        self.ranks: list[StartingRank] = []
        self.lists: list[SuppliedList] = []
        self.decisions: list[Decision] = []
        self.files: list[Input] = []
        self.event_files: set[str] = set()
        named = (*(table for _, table in options.lists), *options.decisions, options.rules, options.vocabulary)
        self.given = {path.resolve() for path in named if isinstance(path, Path)}

    def load(self) -> Inputs:
        options, context = self.options, self.context
        adopted: list[tuple[Opened, Contents]] = []
        sources = list(self._event_sources(options.events))
        for done, (source, contents_of, as_input) in enumerate(sources):
            options.progress("events", done=done, count=len(sources))
            self.event_files |= {source.name} if source.path.exists() else set()
            with guarded(source, context):
                if companion := self._read_events(source, contents_of, as_input):
                    adopted.append(((source, contents_of, as_input), companion))
        games = join_starting_ranks(
            join_rounds(self.collector.finish(), context.problems), self.ranks, context.problems
        )

        _name_events_without_games(games, context)

        options.progress("lists")
        errors = len(context.problems.errors)
        for number, (month, table) in enumerate(options.lists, 1):
            self._read_list(opened(table, f"lists[{number}]", context), month)
        for file, contents in adopted:
            self._read_list(file, 0, contents)
        lists_sound = errors == len(context.problems.errors)
        for number, table in enumerate(options.decisions, 1):
            source, contents_of, as_input = opened(table, f"decisions[{number}]", context)
            with guarded(source, context):
                if not self._read_decisions(contents_of()):
                    raise refusal("not-decisions", source.where)
                self.files.append(as_input("decisions"))
        for role, path in (("rules", options.rules), ("vocabulary", options.vocabulary)):
            self.files += [single(path, context).as_input(role)] if path else []
        self.files.sort(key=lambda file: _ROLES.index(file.role))
        event_files = self.event_files - {file.name for file in self.files if file.role != "events"}
        return Inputs(games, self.lists, self.decisions, self.files, event_files, lists_sound)

    def _event_sources(self, tables: Sequence[Table]) -> Iterator[Opened]:
        for source in discover([table for table in tables if isinstance(table, Path)], self.context):
            if source.path.resolve() not in self.given or source.path in tables:
                yield opened(source, "", self.context)
        for number, table in enumerate(tables, 1):
            if not isinstance(table, Path):
                yield opened(table, f"events[{number}]", self.context)

    def _read_list(self, file: Opened, month: int, contents: Contents | None = None) -> None:
        source, contents_of, as_input = file
        with guarded(source, self.context):
            self.lists += read_lists(source, contents or contents_of(), month, self.context)
            self.files.append(as_input("list"))

    def _read_decisions(self, contents: Contents) -> bool:
        for section in contents.having("decisions"):
            self.decisions += read_decisions(section, self.context)
        return bool(contents.having("decisions"))

    def _read_events(
        self, source: Source, contents_of: Callable[[], Contents], as_input: Callable[[str], Input]
    ) -> Contents | None:
        """Gives back the contents of a list that is to be used."""
        context, warn = self.context, self.context.problems.warn
        contents = contents_of()
        if contents.kind == "report":
            # It is no input: a re-run may replace it.
            warn("report-passed-over", source.where)
            return None
        has_games = contents.kind == "trf" or contents.having(*_READERS, "starting_rank")
        if not has_games and (contents.members or contents.having("list", "decisions")):
            role = "decisions" if contents.having("decisions") else "list"
            if self.options.adopt_companions and role == "list":
                return contents
            used = self.options.adopt_companions and self._read_decisions(contents)
            if not used:
                warn("companion-not-used", source.where, option=f"--{role}")
            self.files.append(as_input(role if used else "unused"))
            return None

        self.files.append(as_input("events"))
        if contents.kind == "trf":
            read_trf(contents.text, source, self.collector, context)
            return None
        idle = [(Where(source.name, sheet), "unknown") for sheet in contents.other_sheets]
        for section in contents.sections:
            if section.layout == "starting_rank":
                event = section.details.event(source, section.sheet, section.header, section.layout, context.vocabulary)
                players = read_table_players(section, player_rows(section, context.vocabulary), (), context)
                self.ranks.append(StartingRank(event, players))
            elif section.layout not in _READERS:
                idle.append((section.sheet.at(section.header), section.layout))
            elif not _READERS[section.layout](section, source, self.collector, context):
                idle.append((section.sheet.at(section.header), "no_players"))
        if len(idle) == len(contents.sections) + len(contents.other_sheets):
            raise source.not_usable(idle[-1][1] if idle else "empty")
        for where, seems in idle:
            if seems not in ("list", "decisions") or source.path.resolve() not in self.given:
                warn("sheet-without-games", where, seems=text(f"seems.{seems}"))
        return None


def load_inputs(options: Options, context: Context) -> Inputs:
    return _Loader(options, context).load()
