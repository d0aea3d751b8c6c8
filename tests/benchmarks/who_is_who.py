"""Counts wrong merges, wrong splits and questions, for docs/matching.md.

    python -m tests.benchmarks.who_is_who ARCHIVE [-v]

ARCHIVE has a folder for each event. The IDs in its files are the truth. `-v` lists each question.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from processor.archive.saving import OutputPaths, save_report
from processor.jobs.month import check_inputs, check_month
from processor.jobs.month_inputs import read_inputs
from processor.model.codes import PLAYED, RATING_TYPES
from processor.model.decisions import DecisionKind, Suggestion
from processor.model.months import Month
from processor.model.options import ListArgument, Options
from processor.report.month import make_report
from processor.rules.files import fide_rules, parse_rules
from processor.text.language import Language
from processor.text.vocabulary import load_vocabulary
from tests.benchmarks.look_alikes import generate_month

CLUB_RULES = """format = 2
name = "Club"
printed_rating = "national"
[[first_rating]]
from = 2020-01-01
method = "start"
rating = 1200
[[floor]]
from = 2020-01-01
rating = 100
below = "hold"
"""
GENERATED_LIST_SIZES = (300, 3000, 30_000)
GENERATED_SEEDS = 3
MOST_SITTINGS = 8


@dataclass
class Tally:
    """What became of the rows whose true player is known."""

    rows: int = 0
    silent: Counter = field(default_factory=Counter)
    # For each kind of question: how many, how often its first candidate is right, and its marks.
    questions: dict = field(default_factory=lambda: defaultdict(Counter))

    def add_question(self, problem, right_id):
        """`right_id` is blank for somebody new, and None if the truth is not known."""
        question = problem.question
        counts = self.questions[kind_of(problem)]
        counts["asked"] += 1
        suggestion = question.suggestion
        counts["marked"] += bool(suggestion)
        if right_id is None:
            return
        counts["known"] += 1
        first_id = question.candidates[0].id if question.candidates else ""
        counts["first right"] += first_id == right_id
        if suggestion and suggestion.id != right_id:
            counts["wrong merge" if suggestion.id else "wrong split"] += 1

    def print(self, title):
        asked = sum(counts["asked"] for counts in self.questions.values())
        print(f"\n{title}: {asked} questions")
        print(f"  of {self.rows} rows, in silence: {self.silent['merge']} wrong merges,", end=" ")
        print(f"{self.silent['split']} wrong splits")
        for kind, counts in sorted(self.questions.items()):
            print(f"  {kind:40}", ", ".join(f"{word} {n}" for word, n in counts.items() if n))


def is_about_a_person(problem):
    return problem.question and problem.question.person


def kind_of(problem):
    """Names a question by its code, and by what its row shares with the first candidate."""
    question = problem.question
    if not question.candidates:
        return problem.code
    person, first = question.person, question.candidates[0]
    details = [
        detail
        for detail in ("birth_year", "rating")
        if getattr(person, detail) and getattr(person, detail) == getattr(first, detail)
    ]
    return " + ".join([problem.code, *details])


def sort_into_months(archive):
    """Returns the folders of each list. Of an event's copies, only the fullest is kept."""
    fullest = {}
    for folder in sorted(archive.iterdir()):
        month = check_month(Options(events=[folder], type="standard")).month.resolved
        event = month.events[0]
        copy = (np.count_nonzero(month.games.status == PLAYED), event.end, folder)
        fullest[event.name, event.start] = max(copy, fullest.get((event.name, event.start), copy))
    folders_by_period = defaultdict(list)
    for _, end, folder in fullest.values():
        folders_by_period[Month.from_date(end).next].append(folder)
    return dict(sorted(folders_by_period.items()))


def read_months(folders_by_period, rules):
    """Reads each month's events, and gives each the type in its name."""
    inputs_by_period = {}
    for period, folders in folders_by_period.items():
        inputs = read_inputs(Options(events=folders), rules)
        events = [
            replace(event, type=event.type or load_vocabulary().find_rating_type(event.name) or "")
            for event in inputs.games.events
        ]
        inputs_by_period[period] = replace(inputs, games=replace(inputs.games, events=events))
    return inputs_by_period


class ArchiveRun:
    """Rates the months in order. An officer who knows the true IDs answers the questions."""

    def __init__(self, rules, unlisted, hides_ids):
        self.rules = rules
        self.unlisted = unlisted
        self.hides_ids = hides_ids
        self.tally = Tally()
        self.player_by_true_id = {}

    def run(self, inputs_by_period):
        lists = []
        with tempfile.TemporaryDirectory() as scratch:
            for period, inputs in inputs_by_period.items():
                result = self.rate(period, replace(inputs, lists=lists))
                report = make_report(result.month, self.rules, [], [], Language("en"))
                folder = Path(scratch, str(period))
                save_report(report, OutputPaths(csv_folder=folder), Language("en"))
                lists = read_inputs(Options(lists=[ListArgument(folder)])).lists
        return self.tally

    def rate(self, period, inputs):
        entries = inputs.games.entries
        true_ids_by_name = {
            name: true_id for name, true_id in zip(entries.name, entries.id, strict=True) if true_id
        }
        if self.hides_ids:
            hidden = replace(entries, id=np.full(len(entries), "", object))
            inputs = replace(inputs, games=replace(inputs.games, entries=hidden))
        options = Options(
            period=period,
            type="standard",
            start_lists=RATING_TYPES,
            unlisted=self.unlisted,
            allow_gap=True,
        )
        for _ in range(MOST_SITTINGS):
            result = check_inputs(options, inputs, self.rules)
            problems = list(filter(is_about_a_person, result.problems))
            if not problems:
                break
            answers = [self.answer(period, problem, true_ids_by_name) for problem in problems]
            inputs = replace(inputs, decisions=[*inputs.decisions, *answers])
        self.count_silent_slips(entries.id, result.month.resolved.identified)
        return result

    def answer(self, period, problem, true_ids_by_name):
        """Gives the true answer. Where that is not known, it takes the first candidate."""
        question = problem.question
        candidate_ids = [person.id for person in question.candidates]
        true_id = true_ids_by_name.get(question.name)
        right_id = self.player_by_true_id.get(true_id)
        if true_id and not right_id and set(candidate_ids) <= set(self.player_by_true_id.values()):
            right_id = ""
        self.tally.add_question(problem, right_id)
        if "-v" in sys.argv:
            names = [person.name for person in question.candidates]
            print(period, problem.code, question.person, names, question.suggestion, right_id)
        player_id = next(iter(candidate_ids), "") if right_id is None else right_id
        kind = DecisionKind.IS if player_id else DecisionKind.NEW_PLAYER
        return replace(question.to_decision(Suggestion(kind, player_id)), period=period)

    def count_silent_slips(self, true_ids, identified):
        for true_id, player in zip(true_ids, identified.player_by_entry, strict=True):
            if not true_id or identified.is_guest[player]:
                continue
            self.tally.rows += 1
            player_id = identified.players.id[player]
            if true_id in self.player_by_true_id:
                self.tally.silent["split"] += self.player_by_true_id[true_id] != player_id
            else:
                self.tally.silent["merge"] += player_id in self.player_by_true_id.values()
            self.player_by_true_id[true_id] = player_id


def measure_generated_month(month, tally):
    options = Options(
        events=month.events,
        lists=[ListArgument(month.rating_list)],
        period=Month.parse("2026-01"),
        type="standard",
    )
    result = check_month(options)
    asked_names = set()
    for problem in filter(is_about_a_person, result.problems.errors):
        tally.add_question(problem, month.true_id_by_name[problem.question.name])
        asked_names.add(problem.question.name)
    identified = result.month.resolved.identified
    listed_ids = set(month.rating_list["id"])
    player_ids = identified.players.id[identified.player_by_entry]
    for name, player_id in zip(identified.entries.name, player_ids, strict=True):
        tally.rows += 1
        taken_id = player_id if player_id in listed_ids else ""
        if name not in asked_names and taken_id != month.true_id_by_name[name]:
            tally.silent["merge" if taken_id else "split"] += 1


def measure_archive(folders_by_period):
    for rules_name, rules in (("FIDE's", fide_rules()), ("a club's", parse_rules(CLUB_RULES))):
        inputs_by_period = read_months(folders_by_period, rules)
        for unlisted in ("rated", "guest", "unrated"):
            tally = ArchiveRun(rules, unlisted, hides_ids=False).run(inputs_by_period)
            tally.print(f"With IDs, {rules_name} rules, unlisted {unlisted}")
        tally = ArchiveRun(rules, "rated", hides_ids=True).run(inputs_by_period)
        tally.print(f"IDs hidden, {rules_name} rules, unlisted rated")


def measure_generated():
    for size in GENERATED_LIST_SIZES:
        tally = Tally()
        for seed in range(GENERATED_SEEDS):
            measure_generated_month(generate_month(size, seed), tally)
        tally.print(f"Generated, {size} listed players")


if __name__ == "__main__":
    measure_archive(sort_into_months(Path(sys.argv[1])))
    measure_generated()
