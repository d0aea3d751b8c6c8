"""`trf`: each event as the report that FIDE wants, and what FIDE would still need."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from processor.archive.federation.month_folder import safe_file_name
from processor.jobs.month import CheckResult, check_inputs
from processor.jobs.reading import read_inputs
from processor.model.codes import RATING_TYPES, STANDARD
from processor.model.inputs import Inputs, Venue
from processor.model.options import ALL_FEDERATIONS, Options, UnlistedPolicy
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.model.report.trf import TrfReport, TrfSupplement
from processor.model.resolved import Event
from processor.report.trf.event import TrfBuilder
from processor.report.trf.players import PlayerRecords
from processor.resolve.period import stated_period
from processor.rules.files import fide_rules
from processor.text.names.folding import to_ascii
from processor.writers.atomic import StagedOutput, refuse_overwriting_inputs
from processor.writers.trf import DRAFT_WARNING, trf_bytes

# Of a month's warnings, those that FIDE would have too.
_FOR_FIDE = {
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
    def name(self) -> str:
        return f"{self.stem}.trf" if self.report.is_complete else f"{self.stem}.draft.trf"

    @property
    def content(self) -> bytes:
        return trf_bytes(self.report)


class FideReports:
    """FIDE's rules judge the events, whatever the federation's are. Our own list's affairs do not stop them."""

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
        self.checked: CheckResult = check_inputs(options, inputs, rules)
        if not self.checked.month:
            raise Refusal(*self.checked.problems.errors)
        month = self.checked.month.resolved
        records = PlayerRecords(
            inputs.lists,
            options.register,
            rates_as_fide,
            rules.edition_for_list(STANDARD, month.period).floor.rating,
        )
        self._maker = TrfBuilder(month, inputs.games, records, rules, date.today())
        self.events = self._maker.reportable_events()

    def _is_about(self, problem: Problem, event: Event) -> bool:
        where = problem.location
        return event.number in where.events if where.events else where.file in event.origin.files

    def file(self, event: Event, added: TrfSupplement) -> TrfFile:
        known = [own for own in self.checked.problems if own.is_error or own.code in _FOR_FIDE]
        report = self._maker.build_report(
            event, added, Problems([own for own in known if self._is_about(own, event)])
        )
        name = to_ascii(report.name or event.name).replace("/", "-").replace("\\", "-")
        return TrfFile(event, report, safe_file_name(f"{name}.trf").removesuffix(".trf"))

    def file_for_address(self, address: str, added: TrfSupplement) -> TrfFile | None:
        """None for an event that is left out, or is a copy of another."""
        return next((self.file(own, added) for own in self.events if own.address == address), None)

    @property
    def other_problems(self) -> list[Problem]:
        """Such as a file that could not be read."""
        known = [own for own in self.checked.problems if own.is_error or own.code in _FOR_FIDE]
        return [
            own for own in known if not any(self._is_about(own, event) for event in self.events)
        ]


def write_trf_files(
    options: Options, added: TrfSupplement, folder: Path
) -> tuple[list[TrfFile], list[Problem]]:
    """Gives the events' files, and the problems that are none of theirs."""
    inputs = read_inputs(options, fide_rules())
    reports = FideReports(
        options,
        inputs,
        rates_as_fide=not (inputs.latest_carry_over and inputs.latest_carry_over.rules_checksum),
    )
    events, problems = reports.events, Problems(reports.other_problems)
    if not events and not problems.errors:
        problems.error("no-events")
    if len(events) > 1 and (added.name or added.round_dates):
        raise refusal("trf-one-event", count=len(events))

    def for_event(event: Event) -> TrfSupplement:
        """Among several events, each keeps what its own file says."""
        own: Venue = inputs.games.events[event.number].venue
        return replace(added, venue=own.filled_from(added.venue)) if len(events) > 1 else added

    files = _named_apart([reports.file(event, for_event(event)) for event in events])
    written = [own for own in files if own.report.can_be_written]
    refuse_overwriting_inputs(
        (own.path for own in inputs.files), *(folder / own.name for own in written)
    )
    with StagedOutput() as output:
        for own in written:
            output.stage_file(folder / own.name).write_bytes(own.content)
    for draft in [folder / f"{own.stem}.draft.trf" for own in written if own.report.is_complete]:
        is_input = any(own.path and own.path.resolve() == draft.resolve() for own in inputs.files)
        if draft.is_file() and not is_input and DRAFT_WARNING.encode() in draft.read_bytes():
            draft.unlink()
    return files, problems.items


def _named_apart(files: list[TrfFile]) -> list[TrfFile]:
    uses: Counter[str] = Counter()
    named = []
    for own in files:
        uses[own.stem.casefold()] += 1
        count = uses[own.stem.casefold()]
        named.append(own if count == 1 else replace(own, stem=f"{own.stem} ({count})"))
    return named
