"""The pages on which games are typed: a whole event, or one game that an event lacks."""

from collections.abc import Callable
from dataclasses import asdict, astuple
from datetime import date
from typing import Any

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.month_view.checked_month import CheckedMonth
from processor.jobs.typed_games import editing, missing_game
from processor.jobs.typed_games.game_file import RESULTS, EventDetails, TypedEvent, TypedGame
from processor.jobs.typed_games.people import TypedPlayer, possible_birth_years, suggest_people
from processor.model.arrays import NO_ROW
from processor.model.codes import STANDARD
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Refusal, as_refusal
from processor.resources import setting
from processor.text.language import language_texts
from processor.text.names.folding import to_ascii
from processor.text.wording import officer_message
from processor.web.pages.month import load_checked_month, render_month_page, require_workable_month
from processor.web.request_context import (
    app_state,
    current_federation,
    current_language,
    federation_blueprint,
    redirect_to,
    request_value,
)

pages = federation_blueprint("typed_games")

_SCRIPT_SECTION = "typing_script."


def _script_data(month: CheckedMonth, event_number: int = NO_ROW) -> dict[str, Any]:
    """Returns what completion needs. It is all in the page, so no keystroke waits for an answer."""
    people = suggest_people(current_federation(), month, event_number)
    years = possible_birth_years(month.period)
    return {
        "people": [
            (
                *vars(person.typed).values(),
                person.birth_year,
                person.rating,
                person.club,
                _other_spellings(person.typed.name, person.other_names),
                person.is_in_event,
            )
            for person in people
        ],
        "isCut": len(people) >= setting("limits", "completed_names"),
        "years": (years[0], years[-1]),
        "mostShown": setting("typing", "suggestions"),
        "leastLetters": setting("typing", "least_letters"),
        "words": {
            key.removeprefix(_SCRIPT_SECTION): text
            for key, text in language_texts(current_language().code).items()
            if key.startswith(_SCRIPT_SECTION)
        },
    }


def _other_spellings(name: str, other_names: tuple[str, ...]) -> str:
    return " ".join([*other_names, "" if name.isascii() else to_ascii(name)])


def _file_data(file: editing.TypedFile, period: Month) -> dict[str, Any]:
    notice = editing.other_list_notice(file.event.details, period)
    return {
        "name": file.name,
        "stamp": file.stamp,
        "details": asdict(file.event.details),
        "games": [_game_data(game) for game in file.event.games],
        "notice": current_language().format_value(notice) if notice else "",
    }


def _game_data(game: TypedGame) -> dict[str, Any]:
    white = asdict(game.white)
    black = asdict(game.black)
    return {"round": game.round, "white": white, "black": black, "result": game.result}


def _as_sent(model: Any, values: Any) -> Any:
    """Returns a dataclass of the model's kind, if the values have its fields and their types."""
    if not isinstance(values, dict) or not values.keys() <= vars(model).keys():
        abort(400)
    sent = type(model)(**(vars(model) | values))
    if list(map(type, astuple(sent))) != list(map(type, astuple(model))):
        abort(400)
    return sent


def _read_game(values: Any) -> TypedGame:
    if not isinstance(values, dict):
        abort(400)
    white, black = (_as_sent(TypedPlayer(""), values.get(side)) for side in ("white", "black"))
    return TypedGame(str(values.get("round", "")), white, black, str(values.get("result", "")))


def _answer_script(period: Month, work: Callable[[dict[str, Any]], Any]) -> ResponseReturnValue:
    """Answers with the work's result or with a message, and never with another page."""
    sent = request.get_json()
    if not isinstance(sent, dict):
        abort(400)
    try:
        require_workable_month(period)
        return dict(work(sent))
    except (Refusal, OSError) as error:
        problem = as_refusal(error).problems[0]
        return {"code": problem.code, "error": officer_message(problem, current_language())}, 409


def _new_file(period: Month) -> editing.TypedFile:
    today = date.today()
    start = today.isoformat() if Month.from_date(today) == period.previous else ""
    details = EventDetails(type=current_federation().settings.type or STANDARD, start=start)
    return editing.TypedFile(event=TypedEvent(details))


@pages.get("/<month:period>/type")
def type_games(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    name = request_value("name")
    federation = current_federation()
    file = editing.open_typed_file(federation, period, name) if name else _new_file(period)
    return render_month_page(
        "typed_games.html",
        period,
        details=file.event.details,
        results=RESULTS,
        answers=month.preview_decisions(
            item for item in month.decisions if item.file == name != ""
        ),
        data=_script_data(month) | {"file": _file_data(file, period)},
    )


@pages.post("/<month:period>/type")
def save_change(period: Month) -> ResponseReturnValue:
    def work(sent: dict[str, Any]) -> dict[str, Any]:
        details = sent.get("details", {})
        _as_sent(EventDetails(), details)
        old, new = (_read_game(sent[key]) if sent.get(key) else None for key in ("old", "new"))
        copies = sent.get("copies", 0)
        if not isinstance(copies, int):
            abort(400)
        change = editing.GameChange(old, new, copies) if old or new else None
        name = str(sent.get("name", ""))
        stamp = str(sent.get("stamp", ""))
        file = editing.change_typed_event(
            current_federation(), period, name, stamp, details, change
        )
        return _file_data(file, period)

    return _answer_script(period, work)


@pages.get("/<month:period>/add-game")
def add_game(period: Month) -> ResponseReturnValue:
    require_workable_month(period)
    month = load_checked_month(period)
    event = missing_game.find_event(month, request_value("address"))
    return render_month_page(
        "missing_game.html",
        period,
        event=event,
        results=list(missing_game.SCORE_BY_RESULT),
        has_dated_games=missing_game.has_dated_games(month, event),
        data=_script_data(month, event.number) | {"doubt": missing_game.MET_ALREADY},
    )


@pages.post("/<month:period>/add-game")
def save_game(period: Month) -> ResponseReturnValue:
    def work(sent: dict[str, Any]) -> dict[str, Any]:
        federation = current_federation()
        address = request_value("address")
        missing_game.add_missing_game(
            federation,
            period,
            address,
            _read_game(sent.get("new")),
            day=str(sent.get("day", "")),
            is_confirmed=bool(sent.get("confirmed")),
            cached_inputs=app_state().inputs_by_folder.get(federation.folder.path),
        )
        event_url = url_for("month.event", period=period, address=address)
        return {"next": redirect_to(event_url, phrase("typing.added")).location}

    return _answer_script(period, work)
