"""Several views of one event, such as its crosstable, its pairings and its PGN, become one.

Two views that contradict each other stay apart, and `resolve/repeats` asks which is right.
"""

import numpy as np

from processor.loaders.joining.draft import EventsDraft, same_reference, starts_differ
from processor.loaders.joining.rounds import is_by_round
from processor.loaders.joining.view_comparison import ViewComparison
from processor.model.codes import PLAYED
from processor.model.inputs import Medium, WrittenEvent, WrittenGames
from processor.model.problems import Problems
from processor.text.names import squeezed


def join_views(games: WrittenGames, problems: Problems) -> WrittenGames:
    if all(event.origin.medium is Medium.EXPORT for event in games.events):
        return games
    draft = EventsDraft(games)
    faulty = {number for error in problems.errors for number in error.where.events}
    sizes = np.bincount(
        games.pairings.event[games.pairings.status == PLAYED], minlength=len(games.events)
    )

    def trust(number: int) -> tuple[object, ...]:
        origin = games.events[number].origin
        return (
            number in faulty,
            not origin.mirrored,
            origin.medium.value,
            -sizes[number],
            origin.where.file,
        )

    kept: list[int] = []
    for number in sorted(draft.live, key=trust):
        for first in [own for own in kept if _may_be_one(draft.events[own], draft.events[number])]:
            views = ViewComparison(draft, first, number)
            if not views.are_one_event:
                continue
            views.share_details()
            if views.agree and (number not in faulty or _can_spare_faults(views, problems)):
                views.merge(problems)
                break
        else:
            kept += [] if number in faulty else [number]
    return draft.finished(problems)


def _can_spare_faults(views: ViewComparison, problems: Problems) -> bool:
    """What we cannot read on a page of pairings is not needed where a crosstable has it. Those errors become a note."""
    first, view = views.draft.events[views.first], views.draft.events[views.second]
    if not (
        first.origin.mirrored
        and is_by_round(view)
        and view.origin.medium is Medium.PAGE
        and views.adds_no_game
    ):
        return False
    errors = [own for own in problems.errors if views.second in own.where.events]
    if not all(own.where.game is None or views.has_result_of(own.where.game) for own in errors):
        return False
    problems.found = [own for own in problems if own not in errors]
    problems.note("view-passed-over", errors[0].where.within(), file=first.where.file)
    return True


def _may_be_one(one: WrittenEvent, other: WrittenEvent) -> bool:
    """Two exports are left to `resolve/repeats`, where a decision can name either."""
    if (
        one.origin.compiled
        or other.origin.compiled
        or one.origin.medium is other.origin.medium is Medium.EXPORT
    ):
        return False
    if (same := same_reference(one, other)) is not None:
        return same
    if starts_differ(one, other) or (one.type and other.type and one.type != other.type):
        return False
    return one.named and other.named and squeezed(one.name) == squeezed(other.name)
