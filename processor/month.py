"""One pass over a month: the checks in their order, then the engine."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from processor.arrays import Array, col
from processor.checks import dates, events, lists, opening, regulations
from processor.checks.decisions import IDENTITY, Decisions, names_file
from processor.checks.games import check_games, leave_out, who_played
from processor.checks.identity import Identified, Identifier, seats_shared
from processor.checks.publication import Publication, settle_publication
from processor.checks.questions import Questions
from processor.checks.repeats import mark_repeats
from processor.engine.period import Rated, rate_period
from processor.loaders.vocabulary import Vocabulary
from processor.names import name_key
from processor.options import Options
from processor.problems import Problem, Problems
from processor.records import Games, Inputs, RatedGames
from processor.rules import Rules
from processor.tables import Status

_NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Job:
    options: Options
    rules: Rules
    vocabulary: Vocabulary
    inputs: Inputs
    read_problems: list[Problem]


@dataclass(frozen=True)
class Ratings:
    games: Games
    players: pd.DataFrame
    publication: Publication
    by_type: dict[str, Rated]
    remembered: list[RatedGames]
    entry_player: Array


@dataclass(frozen=True)
class Month:
    period: int
    problems: Problems
    decisions: Decisions
    doubts: dict[str, dates.Doubt]
    ratings: Ratings | None  # None if the lists are too faulty to go on


def work_out(
    job: Job, skipped: frozenset[int] = frozenset(), readings: dict[str, dates.Reading] | None = None
) -> Month:
    """`skipped` events are left out; `readings` overrule how some files' dates are read."""
    inputs, options, rules, problems = job.inputs, job.options, job.rules, Problems(list(job.read_problems))
    report = lists.latest_report(inputs.lists)
    decisions = Decisions.of(report.decisions if report else [], inputs.decisions, problems)
    decided = events.apply_decisions(inputs.games.events, decisions)
    games = replace(
        inputs.games, events=[replace(e, left_out="skipped") if n in skipped else e for n, e in enumerate(decided)]
    )

    chosen, doubts = dates.choose_readings(games, lists.stated_period(inputs.lists, options), rules)
    games = dates.schedule(games, chosen | (readings or {}), rules, problems)
    has_lists = bool(inputs.lists) or not inputs.lists_sound
    games = replace(
        games, events=events.settle_types(games.events, options, has_lists, rules, job.vocabulary, problems)
    )

    errors = len(problems.errors)
    period = lists.settle_period(inputs.lists, games.events, options, problems)
    known = lists.merge(inputs.lists, period, options, decisions, rules, problems)
    ratings = None
    # Against a faulty list, every player would raise a question.
    if inputs.lists_sound and errors == len(problems.errors):
        ratings = _rate(job, games, known, decisions, period, problems)
        games = ratings.games
    kept = _without_left_out(problems, games, decisions, inputs)
    if ratings:
        decisions.warn_of_stale(kept)
    return Month(period, kept, decisions, doubts, ratings)


def _identify(
    job: Job, games: Games, known: lists.Known, decisions: Decisions, period: int, problems: Problems
) -> tuple[Games, Identified]:
    has_lists = bool(known.lists)
    floor = opening.floors(games, period, job.rules)
    rated_from = np.where(opening.rated_by_decision(games, decisions) | (not has_lists), _NEVER, floor)
    rating_of = opening.rating_lookup(games, known, decisions, period, job.rules)
    identified = Identifier(
        games, known, who_played(games), decisions, job.options.unlisted, rated_from, rating_of
    ).identify()
    games = leave_out(games, identified, decisions, problems)
    played = who_played(games)
    doubts = identified.doubts + seats_shared(games.entries, identified, played)
    answered = {name_key(decision.name) for decision in decisions.having(*IDENTITY)}
    Questions(games, identified, known.lists, len(known.players), problems).ask(doubts, played, has_lists, answered)
    return games, replace(identified, players=opening.with_details(games, identified, len(known.players), problems))


def _rate(job: Job, games: Games, known: lists.Known, decisions: Decisions, period: int, problems: Problems) -> Ratings:
    options, rules, has_lists = job.options, job.rules, bool(known.lists)
    report = lists.latest_report(job.inputs.lists)
    remembered = report.rated if report else []
    if has_lists:
        events.check_lists_exist(games.events, set(known.lists), options, problems)
    if report and report.rules_checksum != rules.checksum:
        problems.warn("other-rules")
    games = opening.with_decided_entries(games, decisions, period, problems)
    games, identified = _identify(job, games, known, decisions, period, problems)
    check_games(games, identified, problems)
    games = mark_repeats(games, identified, remembered, decisions, period, problems)

    floor = opening.floors(games, period, rules)
    printed = opening.printed_ratings(games, identified, has_lists, floor, problems)
    started = list(options.start_lists)
    before, printed = opening.make_opening(
        games, known, identified, printed, started, decisions, period, rules, problems
    )
    sides = opening.make_sides(games, identified, printed)
    by_type = rate_period(before, sides, period, rules)

    publication = settle_publication(identified, sides, options.federation, report, problems)
    regulations.check_events(games, by_type, period, rules, problems)
    regulations.check_players(games, identified.players, publication.published, by_type, problems)
    if has_lists:
        regulations.check_lists_in_force(games, by_type, period, problems)
        regulations.check_printed(games, identified, by_type, floor, period, rules, problems)
    return Ratings(games, identified.players, publication, by_type, remembered, identified.player)


def _without_left_out(problems: Problems, games: Games, decisions: Decisions, inputs: Inputs) -> Problems:
    """What is wrong with a file, event or game that is left out no longer matters."""
    files = set()
    for decision in decisions.having("leave-out-event"):
        for file in [file for file in inputs.event_files if names_file(decision, file)]:
            files.add(file)
            decisions.use(decision)
    excluded = col(games.games, "status") == Status.EXCLUDED

    def matters(problem: Problem) -> bool:
        where = problem.where
        if where.events:
            return not all(games.events[n].left_out for n in where.events) and not (
                where.game >= 0 and excluded[where.game]
            )
        return where.file not in files

    return Problems(list(filter(matters, problems)))
