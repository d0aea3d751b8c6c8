"""Runs the jobs behind the app in random order, against an imagined club and the slow reference.

docs/development.md says how to run it for longer.
"""

import os
import random
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from processor.archive.carry_tables import CarriedPending, CarriedPlayers, CarriedRatings
from processor.jobs.corrections import abandoning, merges
from processor.jobs.federation import answering, editing, own_rules, players
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import check_federation_month
from processor.jobs.federation.publishing import publish_month, replay_corrections
from processor.jobs.federation.replay import replay
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.public.folder import build_public_files
from processor.jobs.public.publishing import publish_folder, withdraw_list
from processor.jobs.reading import open_report
from processor.jobs.register.editing import edit_player
from processor.jobs.replaying.results import ReplayMode
from processor.model.decisions import Decision, DecisionKind, Suggestion
from processor.model.months import Month
from processor.model.options import Upload, no_progress
from processor.model.problems import Refusal
from processor.resolve.answers.targets import decision_key
from processor.rules.amending import RulesChange
from processor.rules.blocks import section_values
from tests.support import slow
from tests.support.club_model import (
    BIRTH_YEAR,
    FIRST_MONTH,
    LEFT_OUT,
    MISSPELT_NAME,
    MONTHS,
    NAMES,
    NEWCOMER_NAME,
    RESULTS,
    ClubModel,
    EventFile,
    opening_list_csv,
)
from tests.support.running import write_file

RUNS = int(os.environ.get("ANY_ORDER_RUNS", "2"))
STEPS = int(os.environ.get("ANY_ORDER_STEPS", "30"))
SEED = int(os.environ.get("ANY_ORDER_SEED", "1"))
SCORES_BY_RESULT = dict(zip(RESULTS, ("1", "0.5", "0"), strict=True))
JUNIOR_BIRTH_YEAR = 2012

# Each action is a method of `Officer`, and has this many cards in the pack.
ACTIONS_BY_WEIGHT = {
    3: "add change_result confirm publish",
    2: "add_copy set_birth_year answer undo merge publish_by_command",
    1: "replace_file remove leave_out_game hide change_rules unmerge abandon"
    " withdraw click_on_an_old_page do_and_undo merge_and_unmerge disturb",
}
ACTION_COUNTS = Counter()


class FolderSnapshot(NamedTuple):
    """The state of a folder, which an action and its undoing must leave as it was."""

    stale_months: dict
    month_digests: list
    register_rows: set


def full_pack():
    """Returns the names of the actions, each as many times as its weight."""
    pack = []
    for weight, actions in ACTIONS_BY_WEIGHT.items():
        for action in actions.split():
            pack += [action] * weight
    return pack


def carried_tables(federation, month):
    """Returns, as CSV texts, what a published list says and what it hands on."""
    report = open_report(federation.folder.report_path(Month(month)), federation.options)
    table_classes = (CarriedPlayers, CarriedRatings, CarriedPending)
    return [report.read_table(table_class).frame.to_csv() for table_class in table_classes]


def ratings_and_k(federation, month):
    """Returns the published rating and K of each of the club's members, by ID."""
    report = open_report(federation.folder.report_path(month), federation.options)
    table = report.read_table(CarriedRatings)
    rows = zip(table.id, table.rating, table.k, strict=True)
    return {player: (int(rating), int(k)) for player, rating, k in rows if player in NAMES}


def differences_by_month(replay_result):
    return [month.differences.frame.to_csv() for month in replay_result.months]


def event_in_file(checked_month, file_name):
    (event,) = [event for event in checked_month.events if event.address == file_name]
    return event


def games_in_file_order(checked_month, event):
    return sorted(checked_month.crosstable(event).games, key=lambda game: game.row)


def has_corrections(event_file):
    return bool(event_file.corrected_results or event_file.left_out)


class Officer(RuleBasedStateMachine):
    """Takes one action a step, both in a real folder and in `club`, which is a model of it.

    An action returns False, and changes nothing, if it is not possible just then.
    """

    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp(dir=Path.cwd()))
        self.path = self.scratch / "club"
        self.club = ClubModel()
        self.serial_numbers = count(1)
        self.fresh_tables_by_inputs = {}
        self.checked_month_states = set()
        self.pack = []
        write_file(self.path / "federation.toml", 'format = 1\nname = "Harbour Chess Club"')
        write_file(self.path / "2025-12 list.csv", opening_list_csv())
        (self.path / "2026-01").mkdir()

    def teardown(self):
        shutil.rmtree(self.scratch)

    @property
    def federation(self):
        return Federation.at(self.path)

    @property
    def status(self):
        return folder_status(self.federation)

    @property
    def next_month(self):
        """Returns the index of the first month that is not published."""
        return max(self.club.published, default=FIRST_MONTH - 1) + 1

    @initialize(choice=st.integers(0, 2**32))
    def begin(self, choice):
        self.random = random.Random(f"{SEED} {choice}")
        self.add()
        self.publish()

    @rule(choice=st.integers(0, 2**32))
    def act(self, choice):
        self.random = random.Random(f"{SEED} {choice} {next(self.serial_numbers)}")
        action = self._deal_action()
        while not getattr(self, action)():
            action = self._deal_action()
        ACTION_COUNTS[action] += 1
        print(action)  # This is shown if the run fails.

    def _deal_action(self):
        """Deals from a shuffled pack, so that even a short run tries nearly everything."""
        if not self.pack:
            self.pack = full_pack()
            self.random.shuffle(self.pack)
        return self.pack.pop()

    # Files

    def _pick_month(self):
        return Month(self.random.choice([month for month in MONTHS if month <= self.next_month]))

    def _files(self):
        """Returns the month, the name and the model of each file, up to the next month's."""
        return [
            (Month(month), name, event_file)
            for month, files_by_name in self.club.files.items()
            for name, event_file in files_by_name.items()
            if month <= self.next_month
        ]

    def _files_without_copies(self):
        return [
            (month, name, event_file)
            for month, name, event_file in self._files()
            if len(self._copies_of(month, event_file.event)) == 1
        ]

    def _copies_of(self, month, event_name):
        event_files = self.club.files[month].values()
        return [event_file for event_file in event_files if event_file.event == event_name]

    def _pick_game(self, event_file):
        return self.random.randrange(len(event_file.games))

    def _invent_event_file(self, month):
        number = next(self.serial_numbers)
        fifth_player = self.random.choice(["5", MISSPELT_NAME])
        host, *guests = self.random.sample(["2", "3", "4", fifth_player, "6"], 4)
        pairs = [("1", host)]
        pairs += [(host, guest) for guest in guests]
        pairs.append((guests[0], guests[1]))
        # Two of the guests play a return leg.
        pairs += [(guest, host) for guest in guests[:2]]
        if self.random.randint(0, 1):
            pairs.append((NEWCOMER_NAME, guests[2]))
        games = [(white, black, self.random.choice(RESULTS)) for white, black in pairs]
        start = month.previous.first_day.replace(day=number % 24 + 1)
        return EventFile(f"Cup {number}", start, games, has_rounds=self.random.random() < 0.5)

    def _upload(self, month, event_file):
        """Adds the file to the month, and returns the name that it was given there."""
        upload = Upload("crosstable.csv", event_file.content())
        (name,) = editing.add_files(self.federation, month, [upload]).added_files
        self.club.files[month][name] = event_file
        return name

    def add(self):
        month = self._pick_month()
        self._upload(month, self._invent_event_file(month))
        return True

    def add_copy(self):
        """Adds an event a second time, with one result changed."""
        candidates = [
            (month, event_file)
            for month, _, event_file in self._files_without_copies()
            if not event_file.is_left_out
        ]
        if not candidates:
            return False
        month, event_file = self.random.choice(candidates)
        copy = event_file.with_other_result(self._pick_game(event_file))
        self._upload(month, replace(copy, corrected_results={}, left_out=set()))
        return True

    def replace_file(self):
        candidates = self._files_without_copies()
        if not candidates:
            return False
        month, name, old_file = self.random.choice(candidates)
        new_file = old_file.with_other_result(self._pick_game(old_file))
        self.club.files[month][name] = new_file
        editing.replace_file(self.federation, month, name, Upload("new.csv", new_file.content()))
        return True

    def remove(self):
        if not self._files():
            return False
        month, name, _ = self.random.choice(self._files())
        editing.remove_file(self.federation, month, name)
        self.club.remove(month, name)
        return True

    # Answers

    def _add_decision(self, month, decision):
        answering.pin_and_add_decisions(self.federation, month, [decision])

    def _decide_about_game(self, month, file_name, game_number, **decision_fields):
        checked_month = check_federation_month(self.federation, month)
        event = event_in_file(checked_month, file_name)
        game = games_in_file_order(checked_month, event)[game_number]
        blank_decision = checked_month.blank_decision_for(event, game)
        self._add_decision(month, replace(blank_decision, **decision_fields))

    def change_result(self):
        if not self._files():
            return False
        month, name, event_file = self.random.choice(self._files())
        game_number = self._pick_game(event_file)
        result = self.random.choice(RESULTS)
        self._decide_about_game(month, name, game_number, value=SCORES_BY_RESULT[result])
        event_file.corrected_results[game_number] = (next(self.serial_numbers), result)
        return True

    def leave_out_game(self):
        if not self._files():
            return False
        month, name, event_file = self.random.choice(self._files())
        game_number = self._pick_game(event_file)
        self._decide_about_game(
            month, name, game_number, kind=DecisionKind.LEAVE_OUT_GAME, reason="Appeal"
        )
        event_file.left_out.add(game_number)
        return True

    def undo(self):
        """Undoes all the decisions about one game."""
        candidates = [
            (month, name, event_file)
            for month, name, event_file in self._files()
            if has_corrections(event_file)
        ]
        if not candidates:
            return False
        month, name, event_file = self.random.choice(candidates)
        game_number = self.random.choice(
            sorted({*event_file.corrected_results, *event_file.left_out})
        )
        checked_month = check_federation_month(self.federation, month)
        game = games_in_file_order(checked_month, event_in_file(checked_month, name))[game_number]
        for decision in checked_month.decisions_about_game(game):
            key = decision_key(decision)
            assert answering.undo_decision(self.federation, month, decision.location.file, key)
        event_file.corrected_results.pop(game_number, None)
        event_file.left_out.discard(game_number)
        return True

    def _settle(self, problem, month):
        """Answers as an officer who knows the misspelling, and trusts the later upload."""
        if problem.remedies:
            # Only the answer about the misspelling can come to fit nothing, which happens when
            # the last file with that spelling goes.
            assert problem.details["about"][0] == MISSPELT_NAME
            answering.undo_decision(self.federation, month, "answers.csv", problem.remedies[0].key)
            return
        question = problem.question
        if question.name:
            assert question.name == MISSPELT_NAME
            answer = Suggestion(DecisionKind.IS, "5")
        elif self._is_about_true_copies(question, month):
            answer = question.suggestion
        else:
            answer = Suggestion(DecisionKind.SEPARATE_EVENT)
        self._add_decision(month, question.to_decision(answer))

    def _is_about_true_copies(self, question, month):
        if not question.other_copy:
            return False
        files_by_name = self.club.files[month]
        return files_by_name[question.other_copy].event == files_by_name[question.event].event

    def _answer_all_questions(self, month):
        for _ in range(10):
            checked_month = check_federation_month(self.federation, month)
            assert checked_month.unanswerable_errors == []
            if not checked_month.questions:
                return
            self._settle(checked_month.questions[0], month)
        pytest.fail(f"The questions do not end: {checked_month.questions}")

    def answer(self):
        self._answer_all_questions(self._pick_month())
        return True

    def _preview(self, dry_run):
        """Answers whatever a dry run asks, and returns its result and the folder's digest."""
        for _ in range(20):
            digest = folder_digest(self.federation)
            try:
                return dry_run(digest), digest
            except Refusal as refusal:
                errors = [problem for problem in refusal.problems if problem.is_error]
                first_error = errors[0]
                assert first_error.can_be_answered, first_error
                self._settle(first_error, first_error.period)
        return pytest.fail("The preview's questions do not end.")

    # The register and the rules

    def _player(self, player_id):
        players.refresh_history(self.federation, no_progress)
        return players.player_details(self.federation, player_id)

    def _edit_player(self, player_id, cells, since):
        assert edit_player(self.federation, self._player(player_id), cells, since)

    def _pick_since(self):
        """Returns the month from which a change holds, or None if it holds from the start."""
        return self.random.choice([None, Month(self.next_month)])

    def set_birth_year(self, is_from_the_start=False):
        """Turns an adult into a junior, or back."""
        if not self.club.published:
            return False
        player_id = self.random.choice(["2", "3"])
        is_adult = self.club.birth_year(player_id, MONTHS[-1] + 1) == BIRTH_YEAR
        year = JUNIOR_BIRTH_YEAR if is_adult else BIRTH_YEAR
        since = None if is_from_the_start else self._pick_since()
        self._edit_player(player_id, {"birth_year": str(year)}, since)
        self.club.set_birth_year(player_id, year, since or 0)
        return True

    def hide(self):
        """Hides a player, or shows them again."""
        if not self.club.published:
            return False
        player_id = self.random.choice(["1", "4"])
        cells = {"hidden": "" if player_id in self.club.hidden else "yes"}
        self._edit_player(player_id, cells, self._pick_since())
        self.club.hidden ^= {player_id}
        return True

    def change_rules(self):
        """Changes the K of the ladder's last step."""
        rules = own_rules.current_rules(self.federation)
        latest_edition = rules.edition_on("standard", date.max)
        *earlier_steps, last_step = section_values(latest_edition, "k")["steps"]
        new_k = self.random.choice([k for k in (20, 25, 30) if k != last_step["k"]])
        k_section = {"steps": [*earlier_steps, {"k": new_k}]}
        change = RulesChange("Ours", rules.printed_rating, values_by_section={"k": k_section})
        since = self._pick_since()
        own_rules.save_rules(self.federation, change, since, rules.checksum)
        self.club.set_k(new_k, since or 0)
        return True

    def _preview_and_confirm(self, run_correction):
        """Checks that a correction does what its preview showed, and leaves no month stale."""
        preview, digest = self._preview(lambda digest: run_correction(digest, ReplayMode.DRY_RUN))
        result = run_correction(digest, ReplayMode.REPLACE)
        assert differences_by_month(preview) == differences_by_month(result)
        self.club.mark_published(list(self.club.published))
        assert self.status.stale_months == {}

    def merge(self):
        """Merges the newcomer into player 1."""
        if self.club.is_merged or not self.club.published or not self._player("1"):
            return False
        matches = players.search_players(self.federation, NEWCOMER_NAME, limit=1)
        if not matches:
            return False
        newcomer, _ = matches[0]
        plan = merges.plan_merge(self.federation, self._player("1"), newcomer)
        self._preview_and_confirm(plan.run)
        self.club.is_merged = True
        return True

    def unmerge(self):
        if not self.club.is_merged or not self.club.published:
            return False
        (duplicate_id,) = merges.merged_duplicates(self.federation, "1")
        self._preview_and_confirm(merges.plan_unmerge(self.federation, "1", duplicate_id).run)
        self.club.is_merged = False
        return True

    # Publishing

    def confirm(self):
        if not self.status.stale_months:
            return False
        self._preview_and_confirm(
            lambda digest, mode: replay_corrections(self.federation, digest, mode)
        )
        return True

    def abandon(self):
        if not self.status.stale_months:
            return False
        assert abandoning.abandon_corrections(self.federation)
        self.club.abandon()
        assert self.status.stale_months == {}
        return True

    def publish(self):
        if self.next_month not in MONTHS or self.status.blocking_months:
            return False
        month = Month(self.next_month)
        self._answer_all_questions(month)
        digest = check_federation_month(self.federation, month).folder_digest
        publish_month(self.federation, month, digest)
        self.club.mark_published([month])
        return True

    def publish_by_command(self):
        months = self.federation.folder.months()
        self._preview(lambda _: replay(self.federation, months[0], months[-1], ReplayMode.DRY_RUN))
        status = self.status
        if status.open_months:
            if len(status.open_months) > 1 or status.stale_months:
                self.confirm()
            self._answer_all_questions(status.open_months[0])
        # This change shows in no month's files.
        if self.set_birth_year(is_from_the_start=True):
            self.a_list_is_right_or_reported_stale()
        result = publish_folder(self.federation, may_replace=True)
        self.club.mark_published(months)
        assert result.status_after.stale_months == {}
        return True

    def withdraw(self):
        if not self.club.published:
            return False
        month, withdrawn_report = withdraw_list(self.federation)
        assert month == max(self.club.published)
        assert withdrawn_report.is_file()
        assert list(self.path.glob(f"public/**/*{month}*")) == []
        del self.club.published[month]
        return True

    def click_on_an_old_page(self):
        if not self.club.published:
            return False
        second_change = self.random.choice([self.add, self.change_rules])
        for make_change in (self.set_birth_year, second_change):
            old_digest = folder_digest(self.federation)
            make_change()
            with pytest.raises(Refusal, match="out-of-date"):
                replay_corrections(self.federation, old_digest, ReplayMode.REPLACE)
            with pytest.raises(Refusal, match="out-of-date"):
                publish_month(self.federation, Month(self.next_month), old_digest)
        return True

    # Actions that must change nothing

    def _snapshot(self):
        federation = self.federation
        month_digests = [federation.month_digests(Month(month)) for month in MONTHS]
        return FolderSnapshot(
            self.status.stale_months, month_digests, set(federation.register_rows)
        )

    def _published_tables(self):
        return [carried_tables(self.federation, month) for month in self.club.published]

    def do_and_undo(self):
        """Adds and removes a file that has a decision, and renames a player and back."""
        snapshot_before = self._snapshot()
        month = self._pick_month()
        file_name = self._upload(month, self._invent_event_file(month))
        decision = Decision(DecisionKind.LEAVE_OUT_EVENT, event=file_name, reason="Appeal")
        self._add_decision(month, decision)
        editing.remove_file(self.federation, month, file_name)
        del self.club.files[month][file_name]
        if self.club.published:
            since = self._pick_since()
            for name in ("Fidan, Rauf Can", NAMES["6"]):
                self._edit_player("6", {"name": name}, since)
        assert self._snapshot() == snapshot_before
        return True

    def merge_and_unmerge(self):
        if self.status.stale_months:
            return False
        register_before = set(self.federation.register_rows)
        tables_before = self._published_tables()
        if not self.merge():
            return False
        self.unmerge()
        assert set(self.federation.register_rows) == register_before
        assert self._published_tables() == tables_before
        return True

    def disturb(self):
        """Copies the folder, gives its files any dates, or deletes its caches."""
        status_before = self.status
        match self.random.randrange(3):
            case 0:
                new_path = self.scratch / f"copy {next(self.serial_numbers)}"
                self.path = shutil.copytree(self.path, new_path, copy_function=shutil.copyfile)
            case 1:
                for path in sorted(self.path.rglob("*")):
                    timestamp = self.random.randrange(10**9, 2 * 10**9)
                    os.utime(path, (timestamp, timestamp))
            case 2:
                shutil.rmtree(self.path / ".cache", ignore_errors=True)
        assert self.status == status_before
        return True

    # What must hold after every step

    def _fresh_tables(self, last_month):
        """Returns the tables that a folder with the same inputs and no past would publish."""
        months = [Month(month) for month in range(FIRST_MONTH, last_month + 1)]
        month_digests = self._snapshot().month_digests[: len(months)]
        inputs = repr((month_digests, self.federation.register_rows, self.club.k))
        if inputs not in self.fresh_tables_by_inputs:
            self.fresh_tables_by_inputs[inputs] = self._rate_a_fresh_copy(months)
        return self.fresh_tables_by_inputs[inputs]

    def _rate_a_fresh_copy(self, months):
        path = self.scratch / f"fresh {next(self.serial_numbers)}"
        outputs = shutil.ignore_patterns("reports", "public", "kept", ".cache")
        federation = Federation.at(shutil.copytree(self.path, path, ignore=outputs))
        for month in months:
            federation.folder.month_dir(month).mkdir(exist_ok=True)
            # An answer that fits nothing is only a warning in a published month, but it stops a
            # new one.
            for problem in check_federation_month(federation, month).errors:
                answering.undo_decision(federation, month, "answers.csv", problem.remedies[0].key)
            replay(federation, month, month, ReplayMode.ADD)
        return [carried_tables(federation, month) for month in months]

    @invariant()
    def a_list_is_right_or_reported_stale(self):
        status = self.status
        assert status.published_months == list(self.club.published)
        months = [month for month in status.published_months if month not in status.stale_months]
        if not months:
            return
        expected_lists = self.club.lists(months[-1])
        for month in months:
            assert ratings_and_k(self.federation, month) == expected_lists[month]
        tables = [carried_tables(self.federation, month) for month in months]
        assert tables == self._fresh_tables(months[-1])

    @invariant()
    def every_correction_holds(self):
        for month, files_by_name in self.club.files.items():
            digests = self.federation.month_digests(Month(month))
            month_state = repr((month, digests, self.club.is_merged))
            if month > self.next_month or month_state in self.checked_month_states:
                continue
            if any(has_corrections(event_file) for event_file in files_by_name.values()):
                self.checked_month_states.add(month_state)
                self._check_corrected_games(month)

    def _check_corrected_games(self, month):
        checked_month = check_federation_month(self.federation, Month(month))
        for event in checked_month.events:
            games = games_in_file_order(checked_month, event)
            copies = self._copies_of(month, event.name)
            for game_number, (_, _, result) in enumerate(self.club.results(month, event.name)):
                if result == LEFT_OUT:
                    assert games[game_number].status in ("excluded", "already-rated")
                elif any(game_number in copy.corrected_results for copy in copies):
                    assert games[game_number].result == result.replace("1/2", "½")

    @invariant()
    def nobody_hidden_is_public(self):
        if self.club.published and self.club.hidden:
            build_public_files(self.federation)
            lists_text = "".join(path.read_text("utf-8") for path in self.path.glob("public/*.csv"))
            assert [player for player in self.club.hidden if NAMES[player] in lists_text] == []


@pytest.mark.parametrize(
    ("runs", "steps"), [(2, 6), pytest.param(RUNS, STEPS, marks=slow.long_random_run)]
)
def test_the_folder_tells_the_truth_in_any_order(runs, steps):
    ACTION_COUNTS.clear()
    # A step takes a second, so a failure is reported as found, and not shrunk.
    run_settings = settings(
        max_examples=runs,
        stateful_step_count=steps,
        phases=[Phase.generate],
        derandomize=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(Officer), settings=run_settings)
    print(f"{ACTION_COUNTS.total()} steps: {dict(ACTION_COUNTS)}")
    assert ACTION_COUNTS.total() > runs
