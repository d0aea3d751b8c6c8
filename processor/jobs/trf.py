"""The job behind `trf`: each event as the report that FIDE wants, and what it still lacks."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from processor.archive.federation.month_folder import safe_file_name
from processor.jobs.month import check_inputs
from processor.jobs.month_inputs import read_inputs
from processor.model.codes import RATING_TYPES, STANDARD
from processor.model.inputs import Inputs
from processor.model.options import ALL_FEDERATIONS, Options, UnlistedPolicy
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.model.report.trf import TrfReport, TrfSupplement
from processor.model.resolved import Event
from processor.report.trf.event import TrfBuilder
from processor.report.trf.players import PlayerRecords, fide_federations
from processor.resolve.period import stated_period
from processor.rules.files import fide_rules
from processor.text.names.folding import to_ascii
from processor.writers.atomic import StagedOutput, refuse_overwriting_inputs
from processor.writers.trf import DRAFT_WARNING, trf_bytes

# These are the month's warnings that FIDE would raise too.
_WARNINGS_FOR_FIDE = {
    "first-control-short",
    "game-outside-event",
    "list-not-supplied",
    "match-decided",
    "match-not-rated",
    "odd-result",
    "part-of-event",
    "pgn-variant",
    "pgn-without-moves",
    "played-in-one-view",
    "rounds-a-day",
    "stale-decision",
    "time-control",
    "time-control-unread",
    "time-too-short",
    "totals-disagree",
    "unequal-times",
}


@dataclass(frozen=True)
class TrfFile:
    event: Event
    report: TrfReport
    stem: str

    @property
    def draft_name(self) -> str:
        return f"{self.stem}.draft.trf"

    @property
    def name(self) -> str:
        return f"{self.stem}.trf" if self.report.is_complete else self.draft_name

    @property
    def content(self) -> bytes:
        return trf_bytes(self.report)


class FideReports:
    """A month's events, ready to be reported to FIDE.

    FIDE's rules judge the events, whatever the federation's are. What concerns only the
    federation's own list, such as an unlisted player or a missing month, does not stop them.
    """

    def __init__(self, options: Options, inputs: Inputs, rates_as_fide: bool) -> None:
        rules = fide_rules()
        options = replace(
            options,
            period=stated_period(inputs.lists, options),
            unlisted=UnlistedPolicy.GUEST,
            start_lists=RATING_TYPES,
            allow_gap=True,
            federation=ALL_FEDERATIONS,
        )
        check_result = check_inputs(options, inputs, rules)
        if not check_result.month:
            raise Refusal(*check_result.problems.errors)
        self._problems = [
            problem
            for problem in check_result.problems
            if problem.is_error or problem.code in _WARNINGS_FOR_FIDE
        ]
        month = check_result.month.resolved
        floor = rules.edition_for_list(STANDARD, month.period).floor.rating
        federations = fide_federations(inputs.lists)
        records = PlayerRecords(inputs.lists, options.register, rates_as_fide, floor, federations)
        self._builder = TrfBuilder(month, inputs.games, records, rules, date.today())
        self.events = self._builder.reportable_events()

    def file_for_event(self, event: Event, supplement: TrfSupplement) -> TrfFile:
        problems = Problems([problem for problem in self._problems if _is_about(problem, event)])
        report = self._builder.build_report(event, supplement, problems)
        name = to_ascii(report.name or event.name).replace("/", "-").replace("\\", "-")
        stem = safe_file_name(f"{name}.trf").removesuffix(".trf")
        return TrfFile(event, report, stem)

    def file_for_address(self, address: str, supplement: TrfSupplement) -> TrfFile | None:
        """Returns the event's file, or None if the event is left out or is a copy of another."""
        for event in self.events:
            if event.address == address:
                return self.file_for_event(event, supplement)
        return None

    @property
    def other_problems(self) -> list[Problem]:
        """Returns the problems of no reported event, such as a file that could not be read."""
        return [
            problem
            for problem in self._problems
            if not any(_is_about(problem, event) for event in self.events)
        ]


def _is_about(problem: Problem, event: Event) -> bool:
    location = problem.location
    if location.events:
        return event.number in location.events
    return location.file in event.origin.files


def write_trf_files(
    options: Options, supplement: TrfSupplement, folder: Path
) -> tuple[list[TrfFile], list[Problem]]:
    """Writes the events' files, and returns them with the problems that belong to none of them."""
    inputs = read_inputs(options, fide_rules())
    carry_over = inputs.latest_carry_over
    has_custom_rules = carry_over and carry_over.rules_checksum
    reports = FideReports(options, inputs, rates_as_fide=not has_custom_rules)
    problems = Problems(reports.other_problems)
    if not reports.events and not problems.errors:
        problems.error("no-events")
    has_several_events = len(reports.events) > 1
    if has_several_events and (supplement.name or supplement.round_dates):
        raise refusal("trf-one-event", count=len(reports.events))

    files = []
    for event in reports.events:
        venue = supplement.venue
        if has_several_events:
            # Each event keeps what its own file says, and the options only fill the gaps.
            venue = inputs.games.events[event.number].venue.filled_from(venue)
        files.append(reports.file_for_event(event, replace(supplement, venue=venue)))
    files = _with_unique_stems(files)

    writable_files = [file for file in files if file.report.can_be_written]
    input_paths = [file.path for file in inputs.files if file.path]
    refuse_overwriting_inputs(input_paths, *(folder / file.name for file in writable_files))
    with StagedOutput() as output:
        for file in writable_files:
            output.stage_file(folder / file.name).write_bytes(file.content)
    for file in writable_files:
        if file.report.is_complete:
            _delete_old_draft(folder / file.draft_name, input_paths)
    return files, problems.items


def _delete_old_draft(draft: Path, input_paths: list[Path]) -> None:
    """Deletes the file if it is a draft that we wrote, unless this run has read it."""
    is_input = any(path.resolve() == draft.resolve() for path in input_paths)
    if draft.is_file() and not is_input and DRAFT_WARNING.encode() in draft.read_bytes():
        draft.unlink()


def _with_unique_stems(files: list[TrfFile]) -> list[TrfFile]:
    """Numbers the files that share a name, whatever its capitals: `Open`, `Open (2)`."""
    count_by_stem: Counter[str] = Counter()
    unique_files = []
    for file in files:
        count_by_stem[file.stem.casefold()] += 1
        count = count_by_stem[file.stem.casefold()]
        unique_files.append(file if count == 1 else replace(file, stem=f"{file.stem} ({count})"))
    return unique_files
