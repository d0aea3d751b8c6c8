"""The jobs behind the app, in random order, held against an imagined club and the slow reference.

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
from processor.jobs.corrections import abandoning, merges, register
from processor.jobs.federation import answering, editing, own_rules, players
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import check_federation_month
from processor.jobs.federation.publishing import publish_month, replay_corrections
from processor.jobs.federation.replay import ReplayMode, replay
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.public.folder import build_public_files, publish_folder, withdraw_list
from processor.model.decisions import Decision, DecisionKind, Suggestion
from processor.model.months import Month
from processor.model.options import Upload, no_progress
from processor.model.problems import Refusal
from processor.resolve.answers.targets import decision_key
from processor.rules.amending import RulesChange
from processor.rules.blocks import section_values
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
SCORES = dict(zip(RESULTS, ("1", "0.5", "0"), strict=True))
DONE = Counter()


def contents(federation, month):
    """Returns what a published list says, and what it hands on."""
    stored = federation.published_report(Month(month))
    tables = (stored.read_table(kind) for kind in (CarriedPlayers, CarriedRatings, CarriedPending))
    return [table.frame.to_csv() for table in tables]


def ratings_and_k(table):
    rows = zip(table.id, table.rating, table.k, strict=True)
    return {player: (int(rating), int(k)) for player, rating, k in rows if player in NAMES}


class Officer(RuleBasedStateMachine):
    """Each step is one of the actions below, chosen among those that are possible just then."""

    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp(dir=Path.cwd()))
        self.path = self.scratch / "club"
        self.club = ClubModel()
        self.numbers = count(1)
        self.from_nothing = {}
        self.checked = set()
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
    def following(self):
        return max(self.club.published, default=FIRST_MONTH - 1) + 1

    @initialize(choice=st.integers(0, 2**32))
    def begin(self, choice):
        self.random = random.Random(f"{SEED} {choice}")
        self.add()
        self.publish()

    @rule(choice=st.integers(0, 2**32))
    def act(self, choice):
        self.random = random.Random(f"{SEED} {choice} {next(self.numbers)}")
        while getattr(self, name := self._next_action())() is False:
            continue
        DONE[name] += 1
        print(name)  # shown if the run fails

    def _next_action(self):
        """Deals from a shuffled pack, so that even a short run tries nearly everything."""
        if not self.pack:
            self.pack = [name for name, weight in ACTIONS.items() for _ in range(weight)]
            self.random.shuffle(self.pack)
        return self.pack.pop()

    # Files

    def _month(self):
        return Month(self.random.choice([month for month in MONTHS if month <= self.following]))

    def _sheet(self, is_wanted=lambda month, sheet: True):
        found = [
            (Month(month), name, sheet)
            for month, sheets in self.club.sheets.items()
            for name, sheet in sheets.items()
            if month <= self.following and is_wanted(month, sheet)
        ]
        return self.random.choice(found) if found else None

    def _is_alone(self, month, sheet):
        return [other.event for other in self.club.sheets[month].values()].count(sheet.event) == 1

    def _new_sheet(self, month):
        number = next(self.numbers)
        first, *others = self.random.sample(
            ["2", "3", "4", self.random.choice(["5", MISSPELT_NAME]), "6"], 4
        )
        pairs = [("1", first), *((first, other) for other in others), (others[0], others[1])]
        pairs += [pair[::-1] for pair in pairs[1:3]]  # a return leg
        pairs += [(NEWCOMER_NAME, others[2])] * self.random.randint(0, 1)
        games = [(*pair, self.random.choice(RESULTS)) for pair in pairs]
        start = month.previous.first_day.replace(day=number % 24 + 1)
        return EventFile(f"Cup {number}", start, games, has_rounds=self.random.random() < 0.5)

    def _upload(self, month, sheet):
        (name,) = editing.add_files(
            self.federation, month, [Upload("crosstable.csv", sheet.content())]
        ).added_files
        self.club.sheets[month][name] = sheet
        return name

    def add(self):
        month = self._month()
        self._upload(month, self._new_sheet(month))

    def add_copy(self):
        if not (
            found := self._sheet(
                lambda month, sheet: self._is_alone(month, sheet) and not sheet.is_left_out
            )
        ):
            return False
        month, _, sheet = found
        copy = sheet.with_other_result(self.random.randrange(len(sheet.games)))
        self._upload(month, replace(copy, by_hand={}, left_out=set()))
        return True

    def replace_file(self):
        if not (found := self._sheet(self._is_alone)):
            return False
        month, name, sheet = found
        sheet = self.club.sheets[month][name] = sheet.with_other_result(
            self.random.randrange(len(sheet.games))
        )
        editing.replace_file(self.federation, month, name, Upload("new.csv", sheet.content()))
        return True

    def remove(self):
        if not (found := self._sheet()):
            return False
        month, name, _ = found
        editing.remove_file(self.federation, month, name)
        self.club.remove(month, name)
        return True

    # Answers

    def _answer_about(self, month, name, game, **cells):
        worked = check_federation_month(self.federation, month)
        (event,) = [event for event in worked.events if event.address == name]
        chosen = sorted(worked.crosstable(event).games, key=lambda game: game.row)[game]
        return replace(worked.blank_decision_for(event, chosen), **cells)

    def change_result(self):
        if not (found := self._sheet()):
            return False
        month, name, sheet = found
        game = self.random.randrange(len(sheet.games))
        result = self.random.choice(RESULTS)
        answering.pin_and_add_decisions(
            self.federation, month, [self._answer_about(month, name, game, value=SCORES[result])]
        )
        sheet.by_hand[game] = next(self.numbers), result
        return True

    def leave_out_game(self):
        if not (found := self._sheet()):
            return False
        month, name, sheet = found
        game = self.random.randrange(len(sheet.games))
        answer = self._answer_about(
            month, name, game, kind=DecisionKind.LEAVE_OUT_GAME, reason="Appeal"
        )
        answering.pin_and_add_decisions(self.federation, month, [answer])
        sheet.left_out.add(game)
        return True

    def undo(self):
        if not (found := self._sheet(lambda month, sheet: sheet.by_hand or sheet.left_out)):
            return False
        month, name, sheet = found
        game = self.random.choice(sorted({*sheet.by_hand, *sheet.left_out}))
        worked = check_federation_month(self.federation, month)
        (event,) = [event for event in worked.events if event.address == name]
        for answer in worked.decisions_about_game(
            sorted(worked.crosstable(event).games, key=lambda game: game.row)[game]
        ):
            assert answering.undo_decision(
                self.federation, month, answer.location.file, decision_key(answer)
            )
        sheet.by_hand.pop(game, None)
        sheet.left_out.discard(game)
        return True

    def _settle(self, problem, month):
        """Answers a question as the officer would, who knows the misspelling and trusts the later upload."""
        ask = problem.question
        if problem.remedies:
            # Only the answer about the misspelling can come to fit nothing, when its last file goes.
            assert problem.details["about"][0] == MISSPELT_NAME
            answering.undo_decision(self.federation, month, "answers.csv", problem.remedies[0].key)
            return
        sheets = self.club.sheets[month]
        if ask.name:
            assert ask.name == MISSPELT_NAME
            chosen = Suggestion(DecisionKind.IS, "5")
        elif ask.other_copy and sheets[ask.other_copy].event == sheets[ask.event].event:
            chosen = ask.suggestion
        else:
            chosen = Suggestion(DecisionKind.SEPARATE_EVENT)
        answering.pin_and_add_decisions(self.federation, month, [ask.to_decision(chosen)])

    def answer(self, month=None):
        month = month or self._month()
        for _ in range(10):
            worked = check_federation_month(self.federation, month)
            assert worked.unanswerable_errors == []
            if not worked.questions:
                return
            self._settle(worked.questions[0], month)
        pytest.fail(f"The questions do not end: {worked.questions}")

    def _previewed(self, dry_run):
        """Returns a preview and its stamp, after answering whatever it asks."""
        for _ in range(20):
            stamp = folder_digest(self.federation)
            try:
                return dry_run(stamp), stamp
            except Refusal as refused:
                (first, *_) = [problem for problem in refused.problems if problem.is_error]
                assert first.can_be_answered, first
                self._settle(first, first.period)
        return pytest.fail("The preview's questions do not end.")

    # The register and the rules

    def _player(self, player_id):
        players.refresh_history(self.federation, no_progress)
        return players.player_details(self.federation, player_id)

    def _since(self):
        return self.random.choice([None, Month(self.following)])

    def set_birth_year(self, from_the_start=False):
        if not self.club.published:
            return False
        player = self.random.choice(["2", "3"])
        year = 2012 if self.club.born(player, MONTHS[-1] + 1) == BIRTH_YEAR else BIRTH_YEAR
        since = None if from_the_start else self._since()
        assert register.edit_player(
            self.federation, self._player(player), {"birth_year": str(year)}, since
        )
        self.club.set_birth_year(player, year, since or 0)
        return True

    def hide(self):
        if not self.club.published:
            return False
        player = self.random.choice(["1", "4"])
        cells = {"hidden": "" if player in self.club.hidden else "yes"}
        assert register.edit_player(self.federation, self._player(player), cells, self._since())
        self.club.hidden ^= {player}
        return True

    def change_rules(self):
        rules = own_rules.current_rules(self.federation)
        *steps, last = section_values(rules.edition_on("standard", date.max), "k")["steps"]
        k = self.random.choice([k for k in (20, 25, 30) if k != last["k"]])
        change = RulesChange(
            "Ours", rules.printed_rating, values_by_section={"k": {"steps": [*steps, {"k": k}]}}
        )
        since = self._since()
        own_rules.save_rules(self.federation, change, since, rules.checksum)
        self.club.set_k(k, since or 0)

    def _confirm(self, change):
        preview, stamp = self._previewed(lambda stamp: change(stamp, ReplayMode.DRY_RUN))
        done = change(stamp, ReplayMode.REPLACE)
        shown, made = (
            [month.differences.frame.to_csv() for month in each.months] for each in (preview, done)
        )
        assert shown == made
        self.club.mark_published(list(self.club.published))
        assert self.status.stale_months == {}

    def merge(self):
        if self.club.is_merged or not self.club.published or not self._player("1"):
            return False
        if not (found := players.search_players(self.federation, NEWCOMER_NAME, 1)):
            return False
        self._confirm(merges.plan_merge(self.federation, self._player("1"), found[0][0]).run)
        self.club.is_merged = True
        return True

    def unmerge(self):
        if not (self.club.is_merged and self.club.published):
            return False
        (duplicate,) = merges.merged_duplicates(self.federation, "1")
        self._confirm(merges.plan_unmerge(self.federation, "1", duplicate).run)
        self.club.is_merged = False
        return True

    # Publishing

    def confirm(self):
        if not self.status.stale_months:
            return False
        self._confirm(lambda stamp, mode: replay_corrections(self.federation, stamp, mode))
        return True

    def abandon(self):
        if not self.status.stale_months:
            return False
        assert abandoning.abandon_corrections(self.federation)
        self.club.abandon()
        assert self.status.stale_months == {}
        return True

    def publish(self):
        if self.following not in MONTHS or self.status.blocking_months:
            return False
        month = Month(self.following)
        self.answer(month)
        publish_month(
            self.federation, month, check_federation_month(self.federation, month).folder_digest
        )
        self.club.mark_published([month])
        return True

    def publish_by_command(self):
        months = self.federation.folder.months()
        self._previewed(
            lambda _: replay(self.federation, months[0], months[-1], ReplayMode.DRY_RUN)
        )
        for month in self.status.open_months[:1]:
            if len(self.status.open_months) > 1 or self.status.stale_months:
                self.confirm()
            self.answer(month)
        if self.set_birth_year(from_the_start=True):  # which shows in no month's files
            self.a_list_is_right_or_reported_stale()
        done = publish_folder(self.federation, may_replace=True)
        self.club.mark_published(months)
        assert done.status_after.stale_months == {}

    def withdraw(self):
        if not self.club.published:
            return False
        month, kept = withdraw_list(self.federation)
        assert month == max(self.club.published)
        assert kept.is_file()
        assert list(self.path.glob(f"public/**/*{month}*")) == []
        del self.club.published[month]
        return True

    def click_on_an_old_page(self):
        if not self.club.published:
            return False
        for change in (self.set_birth_year, self.random.choice([self.add, self.change_rules])):
            stamp = folder_digest(self.federation)
            change()
            with pytest.raises(Refusal, match="out-of-date"):
                replay_corrections(self.federation, stamp, ReplayMode.REPLACE)
            with pytest.raises(Refusal, match="out-of-date"):
                publish_month(self.federation, Month(self.following), stamp)
        return True

    # What must change nothing

    def _everything(self):
        federation = self.federation
        files = [federation.month_digests(Month(month)) for month in MONTHS]
        return self.status.stale_months, files, set(federation.register_rows)

    def do_and_undo(self):
        before = self._everything()
        month = self._month()
        name = self._upload(month, self._new_sheet(month))
        answer = Decision(DecisionKind.LEAVE_OUT_EVENT, event=name, reason="Appeal")
        answering.pin_and_add_decisions(self.federation, month, [answer])
        editing.remove_file(self.federation, month, name)
        del self.club.sheets[month][name]
        if self.club.published:
            since = self._since()
            for name in ("Fidan, Rauf Can", NAMES["6"]):
                assert register.edit_player(
                    self.federation, self._player("6"), {"name": name}, since
                )
        assert self._everything() == before

    def merge_and_unmerge(self):
        if self.status.stale_months:
            return False
        before = (
            set(self.federation.register_rows),
            [contents(self.federation, month) for month in self.club.published],
        )
        if not self.merge():
            return False
        self.unmerge()
        assert (
            set(self.federation.register_rows),
            [contents(self.federation, month) for month in self.club.published],
        ) == before
        return True

    def disturb(self):
        """Copies the folder, gives its files any dates, or deletes its caches."""
        before = self.status
        match self.random.randrange(3):
            case 0:
                self.path = shutil.copytree(
                    self.path,
                    self.scratch / f"copy {next(self.numbers)}",
                    copy_function=shutil.copyfile,
                )
            case 1:
                for path in sorted(self.path.rglob("*")):
                    os.utime(path, (moment := self.random.randrange(10**9, 2 * 10**9), moment))
            case 2:
                shutil.rmtree(self.path / ".cache", ignore_errors=True)
        assert self.status == before

    # What must hold after every step

    def _start_from_nothing(self, last):
        key = repr(
            (
                self._everything()[1][: last - FIRST_MONTH + 1],
                self.federation.register_rows,
                self.club.k,
            )
        )
        if key not in self.from_nothing:
            ours = shutil.ignore_patterns("reports", "public", "kept", ".cache")
            fresh = Federation.at(
                shutil.copytree(
                    self.path, self.scratch / f"fresh {next(self.numbers)}", ignore=ours
                )
            )
            for month in range(FIRST_MONTH, last + 1):
                fresh.folder.month_dir(Month(month)).mkdir(exist_ok=True)
                # A published month is only warned of an answer that fits nothing, which a new one must be rid of.
                for problem in check_federation_month(fresh, Month(month)).errors:
                    answering.undo_decision(
                        fresh, Month(month), "answers.csv", problem.remedies[0].key
                    )
                replay(fresh, Month(month), Month(month), ReplayMode.ADD)
            self.from_nothing[key] = [
                contents(fresh, month) for month in range(FIRST_MONTH, last + 1)
            ]
        return self.from_nothing[key]

    @invariant()
    def a_list_is_right_or_reported_stale(self):
        status = self.status
        assert status.published_months == list(self.club.published)
        if sound := [
            month for month in status.published_months if month not in status.stale_months
        ]:
            expected = self.club.lists(sound[-1])
            for month in sound:
                assert (
                    ratings_and_k(
                        self.federation.published_report(month).read_table(CarriedRatings)
                    )
                    == expected[month]
                )
            assert [
                contents(self.federation, month) for month in sound
            ] == self._start_from_nothing(sound[-1])

    @invariant()
    def every_correction_holds(self):
        for month, sheets in self.club.sheets.items():
            key = repr((month, self.federation.month_digests(Month(month)), self.club.is_merged))
            if (
                month > self.following
                or key in self.checked
                or not any(s.by_hand or s.left_out for s in sheets.values())
            ):
                continue
            self.checked.add(key)
            worked = check_federation_month(self.federation, Month(month))
            for event in worked.events:
                games = sorted(worked.crosstable(event).games, key=lambda game: game.row)
                copies = [sheet for sheet in sheets.values() if sheet.event == event.name]
                for number, (_, _, result) in enumerate(self.club.results(month, event.name)):
                    if result == LEFT_OUT:
                        assert games[number].status in ("excluded", "already-rated")
                    elif any(number in sheet.by_hand for sheet in copies):
                        assert games[number].result == result.replace("1/2", "½")

    @invariant()
    def nobody_hidden_is_public(self):
        if self.club.published and self.club.hidden:
            build_public_files(self.federation)
            public = "".join(path.read_text("utf-8") for path in self.path.glob("public/*.csv"))
            assert [player for player in self.club.hidden if NAMES[player] in public] == []


# How often each is tried.
ACTIONS = {
    **dict.fromkeys(("add", "change_result", "confirm", "publish"), 3),
    **dict.fromkeys(
        ("add_copy", "set_birth_year", "answer", "undo", "merge", "publish_by_command"), 2
    ),
    **dict.fromkeys(
        ("replace_file", "remove", "leave_out_game", "hide", "change_rules", "unmerge", "abandon"),
        1,
    ),
    **dict.fromkeys(
        ("withdraw", "click_on_an_old_page", "do_and_undo", "merge_and_unmerge", "disturb"), 1
    ),
}


def test_the_folder_tells_the_truth_in_any_order():
    # A step takes a second, so a failure is reported as found, and not shrunk.
    chosen = settings(
        max_examples=RUNS,
        stateful_step_count=STEPS,
        phases=[Phase.generate],
        derandomize=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(Officer), settings=chosen)
    print(f"{DONE.total()} steps: {dict(DONE)}")
    assert DONE.total() > RUNS
