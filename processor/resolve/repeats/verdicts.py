"""Judges whether two submissions are one event.

The games decide. An event's labels, which are its name, dates and type, only add to what they say.
"""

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

# From this many games on, having exactly the same pairings is evidence in itself.
_FEWEST_GAMES_FOR_SAME_PAIRINGS = 10


class RepeatVerdict(Enum):
    SAME = auto()
    ASK = auto()
    NAMESAKE = auto()  # Only the name and the dates are the same.
    SEPARATE = auto()


@dataclass(frozen=True)
class RepeatOdds:
    """The evidence that a new submission repeats an old one, and the verdict on it."""

    new_index: int
    old_index: int
    overlap: Overlap
    candidate: RepeatCandidate
    label_evidence: float  # This is the evidence of names, dates and types.
    log_odds: float  # This is all the evidence.
    verdict: RepeatVerdict = RepeatVerdict.SEPARATE


def find_repeats(submissions: Submissions, screen: RepeatScreen) -> list[RepeatOdds]:
    """Returns the pairs that may be one event, in the order in which they are to be settled."""
    comparisons = []
    for new_index in screen.submissions_to_check():
        candidates = list(screen.candidates_for(new_index))
        if not candidates:
            continue
        new_games = submissions.games_of(new_index)
        for candidate in candidates:
            odds = _weigh_candidate(submissions, new_index, new_games, candidate)
            # Evidence that is too weak alone may yet count when it is pooled.
            if odds.overlap.evidence > 0 or _judge(odds, submissions) is not RepeatVerdict.SEPARATE:
                comparisons.append(odds)

    repeats = []
    for odds in _pool_parts(comparisons):
        verdict = _judge(odds, submissions)
        if verdict is not RepeatVerdict.SEPARATE:
            repeats.append(replace(odds, verdict=verdict))
    return repeats


def have_same_name(new: Submission, old: Submission) -> bool:
    """Says whether both have a name, and it is the same."""
    return bool(new.name and old.name) and not _names_conflict(new, old)


def _names_conflict(new: Submission, old: Submission) -> bool:
    if not (new.name and old.name):
        return False
    return fold_alphanumeric(new.name) != fold_alphanumeric(old.name)


def _types_conflict(new: Submission, old: Submission) -> bool:
    return bool(new.type and old.type) and new.type != old.type


def _lists_conflict(new: Submission, old: Submission) -> bool:
    """Says whether two of this month's copies have dates that would put them on different lists."""
    if old.memory_key or not (new.start and old.start) or new.dates_overlap(old):
        return False
    return Month.from_date(new.start) != Month.from_date(old.start)


def _weigh_candidate(
    submissions: Submissions,
    new_index: int,
    new_games: list[SubmittedGame],
    candidate: RepeatCandidate,
) -> RepeatOdds:
    old_index = candidate.submission
    overlap = find_overlap(new_games, submissions.games_of(old_index))
    label_evidence = _weigh_labels(submissions.all[new_index], submissions.all[old_index], overlap)
    log_odds = overlap.evidence + label_evidence - candidate.chance_penalty
    return RepeatOdds(new_index, old_index, overlap, candidate, label_evidence, log_odds)


def _weigh_labels(new: Submission, old: Submission, overlap: Overlap) -> float:
    """Returns the evidence of everything but the results."""
    evidence = 0.0
    if _types_conflict(new, old):
        evidence -= log_odds_setting("other_type")
    if not overlap.shares_whole_rounds:
        return evidence - log_odds_setting("part_only")

    game_count = len(overlap.new_games)
    has_same_pairings = overlap.one_contains_other and game_count == len(overlap.old_games)
    if has_same_pairings and game_count >= _FEWEST_GAMES_FOR_SAME_PAIRINGS:
        evidence += log_odds_setting("same_pairings")

    # A return leg has the league's name and dates, and weekly evenings have one name.
    if overlap.colours_reversed or new.dates_conflict(old):
        return evidence
    dates_overlap = new.dates_overlap(old)
    if have_same_name(new, old) and (dates_overlap or not overlap.rounds_differ):
        evidence += log_odds_setting("same_name")
    if dates_overlap and len(overlap.shared_games) > 1:
        evidence += log_odds_setting("same_start" if new.start == old.start else "dates_meet")
    return evidence


def _pool_parts(comparisons: list[RepeatOdds]) -> list[RepeatOdds]:
    """Raises the odds of submissions that fit side by side into a larger one.

    A file for each round says little alone, but several that make up one table say it together.
    """
    parts_by_whole: dict[int, dict[int, RepeatOdds]] = defaultdict(dict)
    for position, odds in enumerate(comparisons):
        overlap = odds.overlap
        new_size = len(overlap.new_games)
        old_size = len(overlap.old_games)
        if overlap.shares_whole_rounds and overlap.evidence > 0 and new_size != old_size:
            whole_index = odds.new_index if new_size > old_size else odds.old_index
            parts_by_whole[whole_index][position] = odds

    pooled_comparisons = list(comparisons)
    for whole_index, parts_by_position in parts_by_whole.items():
        disjoint_parts = _choose_disjoint_parts(parts_by_position, whole_index)
        log_odds = _pooled_log_odds(list(disjoint_parts.values()), list(parts_by_position.values()))
        if len(disjoint_parts) > 1 and log_odds >= log_odds_setting("ask_odds"):
            for position, part in disjoint_parts.items():
                pooled_comparisons[position] = replace(part, log_odds=max(log_odds, part.log_odds))
    return pooled_comparisons


def _choose_disjoint_parts(
    parts_by_position: dict[int, RepeatOdds], whole_index: int
) -> dict[int, RepeatOdds]:
    """Takes the parts from the likeliest down, skipping any that claims a game already taken."""
    disjoint_parts = {}
    claimed_games: set[SubmittedGame] = set()
    positions = sorted(parts_by_position, key=lambda index: -parts_by_position[index].log_odds)
    for position in positions:
        part = parts_by_position[position]
        if part.new_index == whole_index:
            games_of_whole = {new for new, _ in part.overlap.shared_games}
        else:
            games_of_whole = {old for _, old in part.overlap.shared_games}
        if claimed_games.isdisjoint(games_of_whole):
            disjoint_parts[position] = part
            claimed_games |= games_of_whole
    return disjoint_parts


def _pooled_log_odds(disjoint_parts: list[RepeatOdds], all_parts: list[RepeatOdds]) -> float:
    """Adds up the parts' evidence, less the ways in which such parts and a whole could be picked.

    The labels count only once.
    """
    result_evidence = sum(part.overlap.evidence for part in disjoint_parts)
    label_evidence = max(part.label_evidence for part in disjoint_parts)
    rival_count = max(len(all_parts), *(part.candidate.rival_count for part in all_parts))
    new_rival_count = max(part.candidate.new_rival_count for part in all_parts)
    choices_of_parts = math.comb(rival_count, len(disjoint_parts))
    choices_of_whole = max(new_rival_count - len(disjoint_parts), 1)
    return result_evidence + label_evidence - math.log(choices_of_parts * choices_of_whole)


def _judge(odds: RepeatOdds, submissions: Submissions) -> RepeatVerdict:
    judge = _Judge(odds, submissions.all[odds.new_index], submissions.all[odds.old_index])
    if odds.overlap.changed_results or odds.overlap.replaced_games:
        return judge.judge_differing_games()
    return judge.judge_agreeing_games()


class _Judge:
    """Holds what two submissions have in common, and reaches a verdict from it."""

    def __init__(self, odds: RepeatOdds, new: Submission, old: Submission) -> None:
        overlap = odds.overlap
        self.odds = odds
        self.new = new
        self.old = old
        self.is_likely = odds.log_odds >= log_odds_setting("ask_odds")
        self.has_same_name = have_same_name(new, old)
        self.has_same_reference = bool(new.references & old.references)

        pairings_agree = (
            overlap.shares_whole_rounds
            and not overlap.colours_reversed
            and not overlap.rounds_differ
        )
        has_same_name_and_dates = self.has_same_name and bool(new.dates_overlap(old))
        self.labels_agree = pairings_agree and (self.has_same_reference or has_same_name_and_dates)

        # They look alike if nothing tells them apart, and either the games bear that out or there
        # is no other submission that it could be.
        labels_conflict = new.dates_conflict(old) or _names_conflict(new, old)
        nothing_differs = pairings_agree and overlap.one_contains_other and not labels_conflict
        is_only_lookalike = odds.candidate.lookalike_count <= 1
        self.look_alike = nothing_differs and (self.is_likely or is_only_lookalike)

    def judge_differing_games(self) -> RepeatVerdict:
        """Judges two submissions that differ in some game, which are never merged unasked."""
        overlap = self.odds.overlap
        certainty = log_odds_setting("certain_odds")
        log_odds_if_reversed = overlap.evidence_if_reversed - self.odds.candidate.chance_penalty
        if self.is_likely or log_odds_if_reversed >= certainty:
            return RepeatVerdict.ASK
        if self.look_alike and self.has_same_name and overlap.evidence > 0:
            return RepeatVerdict.ASK

        if not self.labels_agree:
            return RepeatVerdict.SEPARATE
        if self.has_same_reference:
            return RepeatVerdict.ASK
        if _types_conflict(self.new, self.old):
            return RepeatVerdict.SEPARATE
        if overlap.colours_agree or overlap.evidence > -certainty:
            return RepeatVerdict.ASK
        return RepeatVerdict.NAMESAKE

    def judge_agreeing_games(self) -> RepeatVerdict:
        """Judges two submissions that agree in every game that they share."""
        overlap = self.odds.overlap
        if _types_conflict(self.new, self.old) or _lists_conflict(self.new, self.old):
            if self.is_likely or (self.labels_agree and self.has_same_reference):
                return RepeatVerdict.ASK
            return RepeatVerdict.SEPARATE

        dates_conflict = self.new.dates_conflict(self.old)
        odds_needed = "certain_odds_on_other_dates" if dates_conflict else "certain_odds"
        if self.labels_agree or self.odds.log_odds >= log_odds_setting(odds_needed):
            return RepeatVerdict.SAME
        has_same_size = len(overlap.new_games) == len(overlap.old_games)
        if self.look_alike and (self.is_likely or self.has_same_name or has_same_size):
            return RepeatVerdict.SAME

        is_excerpt = (
            (self.new.may_be_excerpt or self.old.may_be_excerpt)
            and overlap.one_contains_other
            and not dates_conflict
            and not overlap.colours_reversed
        )
        if self.is_likely or self.look_alike or is_excerpt:
            return RepeatVerdict.ASK
        return RepeatVerdict.SEPARATE
