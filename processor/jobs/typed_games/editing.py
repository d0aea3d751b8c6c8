"""Changes to a typed event. Each is made to the file as it is now, and is on the disk at once.

So two pages on one event add to each other's work, and a change that is sent twice is made once.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from processor.archive.federation.month_folder import MonthFolder, safe_file_name, unused_path
from processor.jobs.federation import answering, editing
from processor.jobs.federation.federation import Federation
from processor.jobs.reading import reader_context_for
from processor.jobs.typed_games.game_file import (
    RESULTS,
    EventDetails,
    TypedEvent,
    TypedGame,
    read_typed_event,
    workbook_bytes,
)
from processor.jobs.typed_games.people import checked_pair, checked_text
from processor.model.codes import RATING_TYPES
from processor.model.months import Month
from processor.model.options import Upload
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Refusal, refusal
from processor.resources import setting
from processor.text.digest import short_digest
from processor.text.language import Language
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically

_SUFFIX = ".xlsx"


@dataclass(frozen=True)
class GameChange:
    """Adds `new`, deletes `old`, or puts the one in the other's place."""

    old: TypedGame | None
    new: TypedGame | None
    copies: int = 0  # The page showed this many games just like the one to add or delete.


@dataclass(frozen=True)
class TypedFile:
    name: str = ""  # An event has no file until it has a game.
    event: TypedEvent = field(default_factory=TypedEvent)
    stamp: str = ""  # This stands for what a page has itself saved, and is blank before that.


def open_typed_file(federation: Federation, period: Month, name: str) -> TypedFile:
    path = MonthFolder(federation.folder, period).files().get(name)
    if not path:
        raise refusal("typed-file-gone", name=name)
    return TypedFile(name, read_typed_event(path, reader_context_for(federation.reading_options)))


def change_typed_event(
    federation: Federation,
    period: Month,
    name: str,
    stamp: str,
    changed_details: dict[str, str],
    change: GameChange | None,
) -> TypedFile:
    """Saves changed details and one change of a game. `name` is blank for a new event."""
    with folder_lock(federation.folder.path, SHORT_LOCK_TIMEOUT):
        file = open_typed_file(federation, period, name) if name else TypedFile()
        if change and not name:
            file = _find_begun_file(federation, period, EventDetails(**changed_details))
            changed_details = {key: value for key, value in changed_details.items() if value}
        details = replace(file.event.details, **changed_details)
        games = _changed_games(file.event.games, change) if change else file.event.games
        if not games:
            if file.name:
                editing.remove_file(federation, period, file.name)
            return TypedFile(event=TypedEvent(details))
        event = TypedEvent(_checked_details(details), games)
        if event == file.event:
            return replace(file, stamp=stamp)
        return _save(federation, period, replace(file, stamp=stamp), event)


def _file_name(details: EventDetails) -> str:
    plain_name = details.event.strip().replace("/", "-").replace("\\", "-")
    return safe_file_name(f"{details.start} {plain_name}{_SUFFIX}")


def _find_begun_file(federation: Federation, period: Month, details: EventDetails) -> TypedFile:
    """Returns the typed file of this very event, which another page may have begun."""
    details = _checked_details(details)
    with suppress(Refusal):
        file = open_typed_file(federation, period, _file_name(details))
        begun = file.event.details
        if (begun.event, begun.type, begun.start) == (details.event, details.type, details.start):
            return file
    return TypedFile()


def _changed_games(games: tuple[TypedGame, ...], change: GameChange) -> tuple[TypedGame, ...]:
    new = change.new and _checked_game(change.new)
    old = change.old
    if new and not old:
        return games if games.count(new) > change.copies else (*games, new)
    if old not in games:
        if new and new not in games:
            raise refusal("typed-game-gone")
        return games
    position = games.index(old)
    if not new and games.count(old) < change.copies:
        return games
    replacement = [replace(new, other_cells=games[position].other_cells)] if new else []
    return (*games[:position], *replacement, *games[position + 1 :])


def _checked_game(game: TypedGame) -> TypedGame:
    if game.result not in RESULTS:
        raise refusal("typed-unusable", column=phrase("column.result"))
    white, black = checked_pair(game.white, game.black)
    return TypedGame(checked_text(game.round, "round"), white, black, game.result)


def checked_day(text: str, column: str) -> date:
    with suppress(ValueError):
        day = date.fromisoformat(text)
        if day.year >= setting("plausible", "earliest_event_year"):
            return day
    raise refusal("typed-unusable", column=phrase(f"column.{column}"))


def _checked_details(details: EventDetails) -> EventDetails:
    name = checked_text(details.event, "event")
    for label, value in (("event_name", name), ("first_day", details.start)):
        if not value:
            raise refusal("typed-needs", column=phrase(f"typing.{label}"))
    if details.type not in RATING_TYPES:
        raise refusal("typed-needs", column=phrase("column.type"))
    start = checked_day(details.start, "start")
    end = checked_day(details.end, "end") if details.end else start
    if end < start:
        raise refusal("typed-ends-early")
    time_control = checked_text(details.time_control, "time_control")
    last_day = "" if end == start else end.isoformat()
    return EventDetails(name, details.type, start.isoformat(), last_day, time_control)


def _save(federation: Federation, period: Month, file: TypedFile, event: TypedEvent) -> TypedFile:
    """Writes the event. Whatever this page did not write itself goes to `kept/` first."""
    content = workbook_bytes(event, Language(federation.settings.language))
    with federation.edit_month(period) as month_folder:
        path = month_folder.path / file.name
        if not file.name:
            path = unused_path(month_folder.path, _file_name(event.details))
            write_atomically(path, content)
            month_folder.record_upload([path.name])
        elif short_digest(path.read_bytes()) == file.stamp:
            write_atomically(path, content)
        else:
            path = _replace_file(federation, month_folder, file.name, content)
        name = path.relative_to(month_folder.path).as_posix()
        if file.name and event.details.event != file.event.details.event:
            _rename_event(federation, month_folder, name, file.event.details, event.details)
    return TypedFile(name, event, short_digest(content))


def _replace_file(
    federation: Federation, month_folder: MonthFolder, name: str, content: bytes
) -> Path:
    """Returns the new path, which is another if Excel had saved the file in another format."""
    other_names = month_folder.files().keys() - {name}
    editing.replace_file(federation, month_folder.period, name, Upload(f"new{_SUFFIX}", content))
    (new_name,) = month_folder.files().keys() - other_names
    return month_folder.path / new_name


def _rename_event(
    federation: Federation, folder: MonthFolder, name: str, old: EventDetails, new: EventDetails
) -> None:
    """Keeps the answers about an event, which point at it by its name."""
    decisions = answering.decisions_about_file(federation, folder.period, name)
    if decisions := [decision for decision in decisions if decision.event == old.event]:
        answering.remove_decisions(federation, folder, decisions)
        renamed = [replace(decision, event=new.event) for decision in decisions]
        answering.add_decisions(federation, folder.period, renamed)


def other_list_notice(details: EventDetails, period: Month) -> Phrase | None:
    """Says so if the event's dates belong to another list."""
    try:
        last_day = checked_day(details.end or details.start, "end")
    except Refusal:
        return None
    wanted = Month.from_date(last_day).next
    if wanted == period:
        return None
    key = "typing.later_list" if wanted > period else "typing.earlier_list"
    return phrase(key, wanted=wanted, period=period)
