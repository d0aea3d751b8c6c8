"""Several views of one event, such as its crosstable, its pairings and its PGN, become one.

Two views that contradict each other stay apart, and `resolve/repeats` asks which is right.
"""

import numpy as np

from processor.loaders.joining.draft import EventsDraft, references_match, start_dates_conflict
from processor.loaders.joining.rounds import is_from_pairing_sheets
from processor.loaders.joining.view_comparison import ViewComparison
from processor.model.codes import PLAYED
from processor.model.inputs import SourceFormat, WrittenEvent, WrittenGames
from processor.model.problems import Problems
from processor.text.names.folding import fold_alphanumeric


def join_event_views(games: WrittenGames, problems: Problems) -> WrittenGames:
    if all(event.origin.source_format is SourceFormat.EXPORT for event in games.events):
        return games
    draft = EventsDraft(games)
    faulty = {number for error in problems.errors for number in error.location.events}
    sizes = np.bincount(
        games.pairings.event[games.pairings.status == PLAYED], minlength=len(games.events)
    )

    def trust(number: int) -> tuple[object, ...]:
        origin = games.events[number].origin
        return (
            number in faulty,
            not origin.is_mirrored,
            origin.source_format.value,
            -sizes[number],
            origin.location.file,
        )

    kept: list[int] = []
    for number in sorted(draft.remaining_event_numbers, key=trust):
        for first in [own for own in kept if _may_be_one(draft.events[own], draft.events[number])]:
            views = ViewComparison(draft, first, number)
            if not views.is_same_event:
                continue
            views.share_player_details()
            if views.games_agree and (number not in faulty or _can_spare_faults(views, problems)):
                views.merge(problems)
                break
        else:
            kept += [] if number in faulty else [number]
    return draft.finish(problems)


def _can_spare_faults(views: ViewComparison, problems: Problems) -> bool:
    """What we cannot read on a page of pairings is not needed where a crosstable has it. Those errors become a note."""
    first, view = (
        views.draft.events[views.first_event_number],
        views.draft.events[views.second_event_number],
    )
    if not (
        first.origin.is_mirrored
        and is_from_pairing_sheets(view)
        and view.origin.source_format is SourceFormat.PAGE
        and views.second_adds_no_games
    ):
        return False
    errors = [own for own in problems.errors if views.second_event_number in own.location.events]
    if not all(
        own.location.game is None or views.first_has_result_for(own.location.game) for own in errors
    ):
        return False
    problems.items = [own for own in problems if own not in errors]
    problems.note("view-passed-over", errors[0].location.with_events(), file=first.location.file)
    return True


def _may_be_one(one: WrittenEvent, other: WrittenEvent) -> bool:
    """Two exports are left to `resolve/repeats`, where a decision can name either."""
    if (
        one.origin.is_hand_compiled
        or other.origin.is_hand_compiled
        or one.origin.source_format is other.origin.source_format is SourceFormat.EXPORT
    ):
        return False
    if (same := references_match(one, other)) is not None:
        return same
    if start_dates_conflict(one, other) or (one.type and other.type and one.type != other.type):
        return False
    return (
        one.has_name
        and other.has_name
        and fold_alphanumeric(one.name) == fold_alphanumeric(other.name)
    )
