"""Looking players up in the published lists, correcting their details, and merging duplicates."""

import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from processor.archive.carry_tables import CarriedPending, CarriedRatings
from processor.archive.federation.history import forget_history, open_history
from processor.archive.federation.register import particulars, rewritten
from processor.jobs.federation.editing import own_answers
from processor.jobs.federation.opened import Federation
from processor.jobs.federation.replay import Leave, Replayed, replay
from processor.jobs.federation.status import stamp_of
from processor.jobs.public.month import k_reasons
from processor.jobs.reading import open_report, reading_context
from processor.loaders.cells.values import Unreadable
from processor.model.decisions import Answer
from processor.model.federation import CAN_BE_CLEARED, CLEARED, Particulars, Register
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.places import NOWHERE
from processor.model.problems import Refusal, refusal
from processor.model.report.public import PersonalTables, PublicList
from processor.model.report.tables import ChangesTable, FirstGamesTable, FirstRatingsTable, GamesTable, PendingTable
from processor.resolve.decisions import about_whom
from processor.text.digest import digest
from processor.text.language import Language
from processor.text.names import name_key
from processor.writers.atomic import BRIEF_WAIT, turn_at, write_whole
from processor.writers.site.data import ASSETS
from processor.writers.site.players import page_words, player_record, standings, statements_by_player

_PLAYERS = "players"
_FILLED_IN = ("birth_year", "sex", "club", "region")  # from a duplicate, where the player has none


def history_stamps(federation: Federation) -> dict[str, str]:
    folder = federation.folder
    stamps = {str(month): str(stamp_of(path)[1:]) for month, path in folder.reports().items()}
    registers = [path.read_bytes() for path in folder.registers()]
    return stamps | {_PLAYERS: digest((stamps, registers))} if stamps else {}


def history_is_fresh(federation: Federation) -> bool:
    with suppress(sqlite3.DatabaseError), open_history(federation.folder.cache) as history:
        return history.stamps() == history_stamps(federation)
    return False


def refresh_history(federation: Federation, progress: Progress) -> None:
    """Takes in the reports that are new or have been replaced."""
    with turn_at(federation.folder.cache):
        try:
            _refresh(federation, progress)
        except sqlite3.DatabaseError:
            forget_history(federation.folder.cache)
            _refresh(federation, progress)


def _refresh(federation: Federation, progress: Progress) -> None:
    wanted, reports = history_stamps(federation), federation.folder.reports()
    with open_history(federation.folder.cache) as history:
        held = history.stamps()
    if held.keys() - wanted.keys():
        forget_history(federation.folder.cache)
        held = {}
    for month, path in reports.items():
        if held.get(str(month)) != wanted[str(month)]:
            progress(phrase("progress.history", period=month))
            with open_history(federation.folder.cache) as history:
                history.add_month(open_report(path, federation.given), wanted[str(month)])
    if held.get(_PLAYERS) != wanted.get(_PLAYERS):
        with open_history(federation.folder.cache) as history:
            latest = open_report(reports[max(reports)], federation.given)
            history.set_players(latest, federation.register, wanted[_PLAYERS])


def search_players(federation: Federation, text: str, most: int) -> list[tuple[Particulars, int]]:
    with open_history(federation.folder.cache) as history:
        return history.search(text, most)


def player_details(federation: Federation, player_id: str) -> Particulars | None:
    """Also by an ID that they once had."""
    with open_history(federation.folder.cache) as history:
        return history.player(player_id)


def player_page(federation: Federation, details: Particulars, say: Language) -> dict[str, Any]:
    """As the website has it, but with nothing held back."""
    period = max(federation.folder.reports())
    with open_history(federation.folder.cache) as history:
        ids, numbers, ranks = history.ids_of(details.id), history.rule_numbers(period), history.ranks(details.id)
        ratings, played = history.ratings(ids), history.months_with(GamesTable, ids)
        carried, pending = (history.rows(CarriedRatings, period, ids), history.rows(PendingTable, period, ids))
    listed = PublicList.of(carried.rows(carried.rating > 0))
    listed = replace(
        listed, birth_year=[details.birth_year] * len(listed), rank=[ranks.get(own, 0) for own in listed.type]
    )
    listed = replace(listed, k_reason=k_reasons(listed, period, numbers))
    facts = (details.title, f"ID {details.id}", details.federation, details.birth_year, details.club, details.region)
    standing = standings(listed, pending, numbers, say)[details.id]
    record = player_record(details.name or details.id, facts, standing, ratings, dict.fromkeys(played, details.id))
    return {"record": record, "words": page_words(say), "latest": int(period)}


def player_month(federation: Federation, player_id: str, period: Month, say: Language) -> list[dict[str, Any]]:
    with open_history(federation.folder.cache) as history:
        ids = history.ids_of(player_id)
        if period not in history.months_with(GamesTable, ids):
            return []
        waiting = history.rows(CarriedPending, period, ids)
        so_far = [history.rows(FirstGamesTable, period, ids), FirstGamesTable.of(waiting.rows(~waiting.disregarded))]
        tables = PersonalTables(
            games=history.rows(GamesTable, period, ids),
            changes=history.rows(ChangesTable, period, ids),
            first_ratings=history.rows(FirstRatingsTable, period, ids),
            pending=history.rows(PendingTable, period, ids),
            games_so_far=FirstGamesTable.stacked(so_far),
            rule_numbers=history.rule_numbers(period),
        )
    return [statement for own in statements_by_player(tables, say).values() for statement in own]


def page_script(name: str) -> Path:
    """One of the website's own files."""
    return ASSETS / name


def _save(federation: Federation, register: Register) -> None:
    write_whole(*rewritten(federation.folder, register, reading_context(federation.given)))


def edit_player(federation: Federation, shown: Particulars, cells: dict[str, str]) -> None:
    """Only what differs from the details `shown` goes into the register, beside what it says already."""
    context, before = reading_context(federation.given), federation.register.get(shown.id, Particulars(shown.id))
    cells = cells | {
        key: CLEARED
        for key in CAN_BE_CLEARED
        if not cells.get(key, CLEARED) and (getattr(shown, key) or getattr(before, key))
    }
    # A list may have a title or a federation that the register would refuse.
    cells = {key: cell for key, cell in cells.items() if getattr(before, key) or cell != getattr(shown, key)}
    try:
        typed = particulars(cells | {"id": shown.id}, dict.fromkeys([*cells, "id"], NOWHERE), context)
    except Unreadable:
        raise Refusal(*context.problems) from None
    with turn_at(federation.folder.path, BRIEF_WAIT):
        register = dict(federation.register)
        said = {name: getattr(typed, name) for name in cells}
        own = replace(
            before,
            **{key: value for key, value in said.items() if getattr(before, key) or value != getattr(shown, key)},
        )
        if own.name and shown.name and own.name != shown.name:
            own = replace(own, aliases=tuple(dict.fromkeys([*own.aliases, shown.name])))
        with open_history(federation.folder.cache) as history:
            for other in set(own.other_ids) - set(before.other_ids):
                if (holder := history.player(other)) and holder.id != own.id:
                    raise refusal("id-taken", id=other, name=holder.name)
        if own != before:
            _save(federation, register | {own.id: own})


def _merged(federation: Federation, kept: Particulars, duplicate: Particulars) -> tuple[Register, Month]:
    """The register with the two as one, and the first list that has both, or has the duplicate at all."""
    register = dict(federation.register)
    own, gone = register.get(kept.id, Particulars(kept.id)), register.pop(duplicate.id, Particulars(duplicate.id))
    aliases = [*own.aliases, duplicate.id, duplicate.name.replace(";", ","), *gone.aliases, *gone.other_ids]
    aliases = [alias for alias in dict.fromkeys(aliases) if alias and alias != kept.name]
    own = replace(own, **{key: getattr(duplicate, key) for key in _FILLED_IN if not getattr(kept, key)})
    own = replace(own, national_id=own.national_id or gone.national_id)
    register[kept.id] = replace(own, name=kept.name, aliases=tuple(aliases), hidden=own.hidden or gone.hidden)
    months = federation.folder.months()
    with open_history(federation.folder.cache) as history:
        ids = history.ids_of(duplicate.id)
        seen = [*history.months_with(GamesTable, ids), *history.months_with(CarriedRatings, ids)]
    return register, max(min(seen, default=months[0]), months[0])


def merge_players(
    federation: Federation, kept: Particulars, duplicate: Particulars, leave: Leave, progress: Progress
) -> Replayed:
    """Makes the published lists again from where the duplicate began."""
    with turn_at(federation.folder.path):
        for answer in own_answers(federation, max(federation.folder.reports()).next):
            is_theirs = about_whom(answer) in (duplicate.id, name_key(duplicate.name))
            if answer.kind in (Answer.RATING, Answer.K) and is_theirs:
                raise refusal("answer-about-duplicate", name=duplicate.name)
        register, start = _merged(federation, kept, duplicate)
        trial = replace(federation, given=replace(federation.given, register=register, progress=progress))
        written = [rewritten(federation.folder, register, reading_context(federation.given))]
        return replay(trial, start, max(federation.folder.reports()), leave, dict(written))
