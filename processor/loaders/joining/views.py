"""Several views of one event, such as its crosstable, its pairings and its PGN, become one.

Two views that contradict each other stay apart, and `resolve/repeats` asks which is right.
"""

import numpy as np

from processor.loaders.joining.draft import (
    EventsDraft,
    rating_types_conflict,
    references_match,
    start_dates_conflict,
)
from processor.loaders.joining.event_index import EventIndex
from processor.loaders.joining.rounds import is_from_pairing_sheets
from processor.loaders.joining.view_comparison import ViewComparison
from processor.model.codes import PLAYED
from processor.model.inputs import SourceFormat, WrittenEvent, WrittenGames
from processor.model.problems import Problems
from processor.text.names.folding import fold_alphanumeric


def join_event_views(games: WrittenGames, problems: Problems) -> WrittenGames:
    """Merges each view into a more trusted view of the same event, if the two agree."""
    if all(event.origin.source_format is SourceFormat.EXPORT for event in games.events):
        return games
    draft = EventsDraft(games)
    faulty_events = {number for error in problems.errors for number in error.location.events}
    events_of_played_games = games.pairings.event[games.pairings.status == PLAYED]
    game_counts = np.bincount(events_of_played_games, minlength=len(games.events))

    def most_trusted_first(number: int) -> tuple[object, ...]:
        origin = games.events[number].origin
        return (
            number in faulty_events,
            not origin.is_mirrored,
            origin.source_format.value,
            -game_counts[number],
            origin.location.file,
        )

    main_views = EventIndex()
    for number in sorted(draft.remaining_event_numbers, key=most_trusted_first):
        is_faulty = number in faulty_events
        for main_view in main_views.find_like(draft.events[number]):
            if not _may_be_same_event(draft.events[main_view], draft.events[number]):
                continue
            comparison = ViewComparison(draft, main_view, number)
            if not comparison.is_same_event:
                continue
            comparison.share_player_details()
            if comparison.games_agree and (not is_faulty or _waive_errors(comparison, problems)):
                comparison.merge(problems)
                main_views.add(main_view, draft.events[main_view])
                break
        else:
            if not is_faulty:
                main_views.add(number, draft.events[number])
    return draft.finish(problems)


def _waive_errors(comparison: ViewComparison, problems: Problems) -> bool:
    """Turns the second view's errors into a note if they do not matter, and says whether it did.

    What we cannot read on a page of pairings is not needed where a crosstable has it.
    """
    first_view = comparison.draft.events[comparison.first_event_number]
    second_view = comparison.draft.events[comparison.second_event_number]
    is_page = second_view.origin.source_format is SourceFormat.PAGE
    is_page_of_pairings = is_page and is_from_pairing_sheets(second_view)
    is_crosstable = first_view.origin.is_mirrored
    if not (is_crosstable and is_page_of_pairings and comparison.second_adds_no_games):
        return False
    errors = [
        error
        for error in problems.errors
        if comparison.second_event_number in error.location.events
    ]
    faulty_games = [error.location.game for error in errors if error.location.game is not None]
    if not all(map(comparison.first_has_result_for, faulty_games)):
        return False
    problems.items = [problem for problem in problems if problem not in errors]
    location = errors[0].location.with_events()
    problems.note("view-passed-over", location, file=first_view.location.file)
    return True


def _may_be_same_event(first: WrittenEvent, second: WrittenEvent) -> bool:
    if first.origin.is_hand_compiled or second.origin.is_hand_compiled:
        return False
    formats = {first.origin.source_format, second.origin.source_format}
    if formats in ({SourceFormat.EXPORT}, {SourceFormat.OWN_FILE}):
        # Two exports are left to `resolve/repeats`, where a decision can name either.
        return False
    has_same_reference = references_match(first, second)
    if has_same_reference is not None:
        return has_same_reference
    if start_dates_conflict(first, second) or rating_types_conflict(first, second):
        return False
    are_both_named = first.has_name and second.has_name
    return are_both_named and fold_alphanumeric(first.name) == fold_alphanumeric(second.name)
