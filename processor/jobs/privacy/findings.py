"""Turns what censoring each month showed into questions and advice for the officer."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from processor.archive.privacy.public_names import read_public_names
from processor.jobs.federation.federation import Federation
from processor.jobs.privacy.secrets import Secrets
from processor.jobs.register.people import open_period
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.problems import Problem, Severity
from processor.model.report.privacy import PublicEvent, bare_id, find_public_name

EVENT_CODES = ("event-names-hidden", "event-name-has-id")
QUESTION_CODES = (*EVENT_CODES, "hidden-namesake", "ids-look-national")

_LONGEST_SERIES = 3


class Findings:
    """Gathers the months' events, and the files that each hidden player would be in."""

    def __init__(self) -> None:
        self.events: list[PublicEvent] = []
        self._paths_by_hidden_id: dict[str, set[Path]] = defaultdict(set)

    def add(self, paths: list[Path], events: list[PublicEvent], hidden_ids: Iterable[str]) -> None:
        self.events += events
        for player_id in hidden_ids:
            self._paths_by_hidden_id[player_id].update(paths)

    @property
    def withheld_names(self) -> tuple[str, ...]:
        return tuple(event.name for event in self.events if event.is_withheld)

    def files_naming(self, ids: Iterable[str], old_files: Collection[Path]) -> list[str]:
        """Returns the names of the earlier files that had these players, without their endings.

        A long series of one kind is given by its first and last.
        """
        paths = {path for player_id in ids for path in self._paths_by_hidden_id.get(player_id, ())}
        stems = sorted({path.stem for path in paths if path in old_files})
        names = []
        for _, group in groupby(stems, key=lambda stem: stem.rstrip("0123456789-")):
            series = list(group)
            names += series if len(series) <= _LONGEST_SERIES else [f"{series[0]} … {series[-1]}"]
        return names

    def problems(self, federation: Federation, secrets: Secrets) -> list[Problem]:
        """Returns the questions and warnings. One about an earlier release's lists is a warning."""
        latest_period = federation.folder.published_months()[-1]
        problems = [_soften(problem, federation, latest_period) for problem in secrets.questions()]
        # An event that goes on for several lists is asked about once.
        events_by_name = {
            (event.name, event.public_name): event for event in self.events if event.is_withheld
        }
        for event in events_by_name.values():
            problem = _event_question(event, federation.folder.path)
            problems.append(
                _soften(problem, federation, Month.parse(event.period) or latest_period)
            )
        return [*problems, *self._find_idle_rows(federation), *self._find_idle_names(federation)]

    def _find_idle_names(self, federation: Federation) -> Iterator[Problem]:
        """Warns of each new name that no event takes, since that event may now show its own."""
        entries = read_public_names(federation.folder.public_names_path)
        used_entries = {
            find_public_name(entries, event.name, Month.parse(event.period))
            for event in self.events
        }
        for entry in entries:
            if entry.public != entry.name and entry not in used_entries:
                details = {**vars(entry), "folder": federation.folder.path}
                yield Problem(Severity.WARNING, "public-name-unused", NOWHERE, details)

    def _find_idle_rows(self, federation: Federation) -> Iterator[Problem]:
        """Warns of the rows that hide nobody, unless an open month may yet bring those players."""
        known_ids = set(map(bare_id, self._paths_by_hidden_id))
        idle_ids = [
            entry.id
            for entry in federation.register.values()
            if entry.hidden
            and not entry.name
            and known_ids.isdisjoint(map(bare_id, [entry.id, *entry.other_ids]))
        ]
        if idle_ids and not open_period(federation):
            yield Problem(Severity.WARNING, "register-id-unknown", NOWHERE, {"ids": idle_ids})


def _event_question(event: PublicEvent, folder: Path) -> Problem:
    details = {
        "name": event.name,
        "public": event.public_name,
        "names": event.hidden_names,
        "folder": folder,
        "event": event,
    }
    code = "event-name-has-id" if event.private_numbers else "event-names-hidden"
    return Problem(Severity.ERROR, code, NOWHERE, details, period=Month.parse(event.period))


def _soften(problem: Problem, federation: Federation, period: Month) -> Problem:
    record = federation.month_record(period)
    is_from_earlier_release = not record or not record.made_by
    return replace(problem, severity=Severity.WARNING) if is_from_earlier_release else problem
