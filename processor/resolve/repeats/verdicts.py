"""Whether two sendings are one event. The games decide; names and dates can only add to what they say."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum, auto

from processor.model.months import Month
from processor.resolve.repeats.overlap import Overlap, find_overlap
from processor.resolve.repeats.screening import RepeatCandidate, RepeatScreen
from processor.resolve.repeats.submissions import (
    Submission,
    Submissions,
    SubmittedGame,
    log_odds_setting,
)
from processor.text.names.folding import fold_alphanumeric

_TELLING_DRAW = 10  # games


class RepeatVerdict(Enum):
    SAME = auto()
    ASK = auto()
    NAMESAKE = auto()  # only its name and dates are the same
    SEPARATE = auto()


@dataclass(frozen=True)
class RepeatOdds:
    new_index: int
    old_index: int
    overlap: Overlap
    contender: RepeatCandidate
    labels: float  # the evidence of names, dates and types
    log_odds: float  # all the evidence
    verdict: RepeatVerdict = RepeatVerdict.SEPARATE


def find_repeats(sendings: Submissions, screen: RepeatScreen) -> list[RepeatOdds]:
    """In the order in which they are to be settled."""
    weighed = []
    for new in screen.submissions_to_check():
        contenders = list(screen.candidates_for(new))
        games = sendings.games_of(new) if contenders else []
        for contender in contenders:
            overlap = find_overlap(games, sendings.games_of(contender.submission))
            ours, theirs = sendings.all[new], sendings.all[contender.submission]
            labels = _labels(ours, theirs, overlap)
            odds = overlap.evidence + labels - contender.chance_penalty
            own = RepeatOdds(new, contender.submission, overlap, contender, labels, odds)
            if overlap.evidence > 0 or _verdict(own, ours, theirs) is not RepeatVerdict.SEPARATE:
                weighed.append(own)
    judged = [
        replace(
            own, verdict=_verdict(own, sendings.all[own.new_index], sendings.all[own.old_index])
        )
        for own in _pooled(weighed)
    ]
    return [own for own in judged if own.verdict is not RepeatVerdict.SEPARATE]


def have_same_name(one: Submission, other: Submission) -> bool | None:
    return (
        fold_alphanumeric(one.name) == fold_alphanumeric(other.name)
        if one.name and other.name
        else None
    )


def _other_type(one: Submission, other: Submission) -> bool:
    return bool(one.type and other.type) and one.type != other.type


def _labels(ours: Submission, theirs: Submission, overlap: Overlap) -> float:
    found = -log_odds_setting("other_type") if _other_type(ours, theirs) else 0.0
    if not overlap.shares_whole_rounds:
        return found - log_odds_setting("part_only")
    if (
        overlap.one_contains_other
        and len(overlap.new_games) == len(overlap.old_games) >= _TELLING_DRAW
    ):
        found += log_odds_setting("same_pairings")
    # A return leg has the league's name and dates, and weekly evenings have one name.
    meet = ours.dates_overlap(theirs)
    if overlap.colours_reversed or meet is False:
        return found
    if have_same_name(ours, theirs) and (meet or not overlap.rounds_differ):
        found += log_odds_setting("same_name")
    if meet and len(overlap.shared_games) > 1:
        found += log_odds_setting("same_start" if ours.start == theirs.start else "dates_meet")
    return found


def _pooled(weighed: list[RepeatOdds]) -> list[RepeatOdds]:
    """A file for each round says little alone. Several that fit side by side into one table say it together."""
    of_whole = defaultdict(list)
    for at, own in enumerate(weighed):
        sizes = sorted(map(len, (own.overlap.new_games, own.overlap.old_games)))
        if own.overlap.shares_whole_rounds and own.overlap.evidence > 0 and sizes[0] < sizes[1]:
            of_whole[
                own.new_index
                if len(own.overlap.new_games) > len(own.overlap.old_games)
                else own.old_index
            ].append(at)
    pooled = list(weighed)
    for whole, parts in of_whole.items():
        chosen: list[int] = []
        taken: set[SubmittedGame] = set()
        for at in sorted(parts, key=lambda at: -weighed[at].log_odds):
            games = {
                game
                for pair in weighed[at].overlap.shared_games
                for game in pair
                if game.submission == whole
            }
            if taken.isdisjoint(games):
                chosen.append(at)
                taken |= games
        rivals = max(len(parts), *(weighed[at].contender.rival_count for at in parts))
        evidence = sum(weighed[at].overlap.evidence for at in chosen) + max(
            weighed[at].labels for at in chosen
        )
        wholes = max(weighed[at].contender.new_rival_count for at in parts) - len(chosen)
        odds = evidence - math.log(math.comb(rivals, len(chosen)) * max(wholes, 1))
        if len(chosen) > 1 and odds >= log_odds_setting("ask_odds"):
            for at in chosen:
                pooled[at] = replace(weighed[at], log_odds=max(odds, weighed[at].log_odds))
    return pooled


def _verdict(own: RepeatOdds, ours: Submission, theirs: Submission) -> RepeatVerdict:
    overlap, meet, same_name = own.overlap, ours.dates_overlap(theirs), have_same_name(ours, theirs)
    likely = own.log_odds >= log_odds_setting("ask_odds")
    same_draw = overlap.shares_whole_rounds and not (
        overlap.colours_reversed or overlap.rounds_differ
    )
    one_number = bool(ours.references & theirs.references)
    by_labels = same_draw and (one_number or bool(same_name and meet))
    # Nothing tells them apart, and either the games bear that out or there is no other that it could be.
    unmarked = same_draw and overlap.one_contains_other and False not in (meet, same_name)
    unmarked = unmarked and (likely or own.contender.lookalike_count <= 1)

    if overlap.changed_results or overlap.replaced_games:
        is_reversed = (
            overlap.evidence_if_reversed - own.contender.chance_penalty
            >= log_odds_setting("certain_odds")
        )
        if likely or is_reversed or (unmarked and same_name and overlap.evidence > 0):
            return RepeatVerdict.ASK
        if not by_labels or (_other_type(ours, theirs) and not one_number):
            return RepeatVerdict.SEPARATE
        could_be = (
            one_number
            or overlap.colours_agree
            or overlap.evidence > -log_odds_setting("certain_odds")
        )
        return RepeatVerdict.ASK if could_be else RepeatVerdict.NAMESAKE

    if _other_type(ours, theirs) or _other_list(ours, theirs):
        return RepeatVerdict.ASK if likely or (by_labels and one_number) else RepeatVerdict.SEPARATE
    identical = len(overlap.new_games) == len(overlap.old_games)
    certain = own.log_odds >= log_odds_setting(
        "certain_odds_on_other_dates" if meet is False else "certain_odds"
    )
    if by_labels or certain or (unmarked and (likely or same_name or identical)):
        return RepeatVerdict.SAME
    is_excerpt = (
        (ours.may_be_excerpt or theirs.may_be_excerpt)
        and overlap.one_contains_other
        and meet is not False
    )
    return (
        RepeatVerdict.ASK
        if likely or unmarked or (is_excerpt and not overlap.colours_reversed)
        else RepeatVerdict.SEPARATE
    )


def _other_list(ours: Submission, theirs: Submission) -> bool:
    """Two copies in one month whose dates would have them rated with different lists."""
    if theirs.memory_key or not (ours.start and theirs.start) or ours.dates_overlap(theirs):
        return False
    return Month.from_date(ours.start) != Month.from_date(theirs.start)
