"""Whether two sendings are one event. The games decide; names and dates can only add to what they say."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum, auto

from processor.model.months import Month
from processor.resolve.repeats.overlap import Overlap, overlap_of
from processor.resolve.repeats.screening import RepeatCandidate, RepeatScreen
from processor.resolve.repeats.submissions import (
    Submission,
    Submissions,
    SubmittedGame,
    evidence_of,
)
from processor.text.names import squeezed

_TELLING_DRAW = 10  # games


class RepeatVerdict(Enum):
    SAME = auto()
    ASK = auto()
    NAMESAKE = auto()  # only its name and dates are the same
    SEPARATE = auto()


@dataclass(frozen=True)
class RepeatOdds:
    new: int
    old: int
    overlap: Overlap
    contender: RepeatCandidate
    labels: float  # the evidence of names, dates and types
    odds: float  # all the evidence
    verdict: RepeatVerdict = RepeatVerdict.SEPARATE


def find_repeats(sendings: Submissions, screen: RepeatScreen) -> list[RepeatOdds]:
    """In the order in which they are to be settled."""
    weighed = []
    for new in screen.in_order():
        contenders = list(screen.contenders(new))
        games = sendings.games(new) if contenders else []
        for contender in contenders:
            overlap = overlap_of(games, sendings.games(contender.sending))
            ours, theirs = sendings.all[new], sendings.all[contender.sending]
            labels = _labels(ours, theirs, overlap)
            odds = overlap.evidence + labels - contender.by_chance
            own = RepeatOdds(new, contender.sending, overlap, contender, labels, odds)
            if overlap.evidence > 0 or _verdict(own, ours, theirs) is not RepeatVerdict.SEPARATE:
                weighed.append(own)
    judged = [
        replace(own, verdict=_verdict(own, sendings.all[own.new], sendings.all[own.old]))
        for own in _pooled(weighed)
    ]
    return [own for own in judged if own.verdict is not RepeatVerdict.SEPARATE]


def have_one_name(one: Submission, other: Submission) -> bool | None:
    return squeezed(one.name) == squeezed(other.name) if one.name and other.name else None


def _other_type(one: Submission, other: Submission) -> bool:
    return bool(one.type and other.type) and one.type != other.type


def _labels(ours: Submission, theirs: Submission, overlap: Overlap) -> float:
    found = -evidence_of("other_type") if _other_type(ours, theirs) else 0.0
    if not overlap.covers:
        return found - evidence_of("part_only")
    if overlap.is_whole and len(overlap.new) == len(overlap.old) >= _TELLING_DRAW:
        found += evidence_of("same_pairings")
    # A return leg has the league's name and dates, and weekly evenings have one name.
    meet = ours.meets(theirs)
    if overlap.colours_reversed or meet is False:
        return found
    if have_one_name(ours, theirs) and (meet or not overlap.renumbered):
        found += evidence_of("same_name")
    if meet and len(overlap.twins) > 1:
        found += evidence_of("same_start" if ours.start == theirs.start else "dates_meet")
    return found


def _pooled(weighed: list[RepeatOdds]) -> list[RepeatOdds]:
    """A file for each round says little alone. Several that fit side by side into one table say it together."""
    of_whole = defaultdict(list)
    for at, own in enumerate(weighed):
        sizes = sorted(map(len, (own.overlap.new, own.overlap.old)))
        if own.overlap.covers and own.overlap.evidence > 0 and sizes[0] < sizes[1]:
            of_whole[own.new if len(own.overlap.new) > len(own.overlap.old) else own.old].append(at)
    pooled = list(weighed)
    for whole, parts in of_whole.items():
        chosen: list[int] = []
        taken: set[SubmittedGame] = set()
        for at in sorted(parts, key=lambda at: -weighed[at].odds):
            games = {
                game for pair in weighed[at].overlap.twins for game in pair if game.sending == whole
            }
            if taken.isdisjoint(games):
                chosen.append(at)
                taken |= games
        rivals = max(len(parts), *(weighed[at].contender.rivals for at in parts))
        evidence = sum(weighed[at].overlap.evidence for at in chosen) + max(
            weighed[at].labels for at in chosen
        )
        wholes = max(weighed[at].contender.fresh_rivals for at in parts) - len(chosen)
        odds = evidence - math.log(math.comb(rivals, len(chosen)) * max(wholes, 1))
        if len(chosen) > 1 and odds >= evidence_of("ask_odds"):
            for at in chosen:
                pooled[at] = replace(weighed[at], odds=max(odds, weighed[at].odds))
    return pooled


def _verdict(own: RepeatOdds, ours: Submission, theirs: Submission) -> RepeatVerdict:
    overlap, meet, same_name = own.overlap, ours.meets(theirs), have_one_name(ours, theirs)
    likely = own.odds >= evidence_of("ask_odds")
    same_draw = overlap.covers and not (overlap.colours_reversed or overlap.renumbered)
    one_number = bool(ours.references & theirs.references)
    by_labels = same_draw and (one_number or bool(same_name and meet))
    # Nothing tells them apart, and either the games bear that out or there is no other that it could be.
    unmarked = same_draw and overlap.is_whole and False not in (meet, same_name)
    unmarked = unmarked and (likely or own.contender.unmarked_rivals <= 1)

    if overlap.changed or overlap.replaced:
        is_reversed = overlap.evidence_if_reversed - own.contender.by_chance >= evidence_of(
            "certain_odds"
        )
        if likely or is_reversed or (unmarked and same_name and overlap.evidence > 0):
            return RepeatVerdict.ASK
        if not by_labels or (_other_type(ours, theirs) and not one_number):
            return RepeatVerdict.SEPARATE
        could_be = (
            one_number or overlap.colours_agree or overlap.evidence > -evidence_of("certain_odds")
        )
        return RepeatVerdict.ASK if could_be else RepeatVerdict.NAMESAKE

    if _other_type(ours, theirs) or _other_list(ours, theirs):
        return RepeatVerdict.ASK if likely or (by_labels and one_number) else RepeatVerdict.SEPARATE
    identical = len(overlap.new) == len(overlap.old)
    certain = own.odds >= evidence_of(
        "certain_odds_on_other_dates" if meet is False else "certain_odds"
    )
    if by_labels or certain or (unmarked and (likely or same_name or identical)):
        return RepeatVerdict.SAME
    is_excerpt = (
        (ours.may_be_excerpt or theirs.may_be_excerpt) and overlap.is_whole and meet is not False
    )
    return (
        RepeatVerdict.ASK
        if likely or unmarked or (is_excerpt and not overlap.colours_reversed)
        else RepeatVerdict.SEPARATE
    )


def _other_list(ours: Submission, theirs: Submission) -> bool:
    """Two copies in one month whose dates would have them rated with different lists."""
    if theirs.key or not (ours.start and theirs.start) or ours.meets(theirs):
        return False
    return Month.of(ours.start) != Month.of(theirs.start)
