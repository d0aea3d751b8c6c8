"""One report as the public may see it, and its workbook and lists."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from processor.archive.carry_in import rules_text
from processor.archive.federation.folder import report_name
from processor.archive.published import published_month
from processor.archive.saving import OutputPaths, save_report
from processor.archive.stored_report import StoredReport
from processor.engine.k import career_of
from processor.engine.performance import performance
from processor.jobs.outputs import protect_report
from processor.jobs.reading import open_report
from processor.loaders.cells.values import CellParsers
from processor.model.arrays import Array, groups, mapped, objects, positions, total
from processor.model.codes import POINT, TYPES, WIN, GameStatus, KReason
from processor.model.federation import BirthDisplay, Register
from processor.model.months import Month
from processor.model.options import Options
from processor.model.ratings import TrackRecord
from processor.model.report.fields import filled, fraction, unless_zero, whole
from processor.model.report.month import MonthReport, RuleNumbers
from processor.model.report.public import (
    CensoredMonth,
    Letterhead,
    PublicList,
    ResultsTable,
    TitlesTable,
    UncensoredMonth,
)
from processor.model.report.tables import GamesTable, ListTable
from processor.report.news import public_top, titles_reached
from processor.report.privacy import Censor, PrivacySettings
from processor.resolve.identity.register import registered
from processor.rules.editions import Rules
from processor.rules.files import fide_rules, rules_in
from processor.rules.numbers import k_table_in
from processor.text.language import Language
from processor.text.vocabulary import vocabulary_with
from processor.writers.atomic import StagedOutput, protect, refuse_twice
from processor.writers.csv_tables import write_table
from processor.writers.fide_text import write_fide_list

_NOT_PLAYED = [
    own.code
    for own in (
        GameStatus.FORFEIT,
        GameStatus.BYE,
        GameStatus.UNFINISHED,
        GameStatus.EXCLUDED,
        GameStatus.ALREADY_RATED,
    )
]
_IN_CSV = (
    *(
        PublicList.type,
        PublicList.id,
        PublicList.name,
        PublicList.federation,
        PublicList.sex,
        PublicList.title,
    ),
    *(
        PublicList.birth_year,
        PublicList.age_group,
        PublicList.rating,
        PublicList.games,
        PublicList.k,
    ),
    *(
        PublicList.inactive,
        PublicList.rank,
        PublicList.change,
        PublicList.period,
        PublicList.club,
        PublicList.region,
    ),
)


def privacy_of(birth: str, register: Register, say: Language) -> PrivacySettings:
    return PrivacySettings(
        BirthDisplay(birth), register, say("public.hidden_player"), say("public.unnamed_event")
    )


def rules_of(stored: StoredReport) -> Rules:
    """FIDE's also for a report that is too old to hold its own."""
    return rules_in(text) if (text := rules_text(stored)) else fide_rules()


def k_reasons(listed: ListTable, period: Month, numbers: dict[str, RuleNumbers]) -> Array:
    """A report gives the reason only for those who played."""
    found = np.full(len(listed), KReason.LISTED.code, object)
    guesses = mapped(listed.guessed, CellParsers(vocabulary_with()).guessed, int)
    standing = TrackRecord(
        total_games=filled(listed.total_games, 0), peak=filled(listed.peak, 0), guesses=guesses
    )
    for kind in TYPES:
        rules = k_table_in(numbers[kind])
        career = career_of(
            filled(listed.rating, 0), standing, filled(listed.birth_year, 0), period.year, rules
        )
        # A year of birth may have been corrected since.
        rows = (listed.type == kind) & (rules.of(career) == listed.k)
        found[rows] = objects(rules.reasons())[rules.step_of(career)[rows]]
    return found


def _with_register(month: UncensoredMonth, register: Register) -> UncensoredMonth:
    if not register:
        return month
    people, listed = registered(month.people, register).players, month.listed
    own = people.rows(positions(people.id, listed.id))
    listed = replace(
        listed,
        name=own.name,
        federation=own.federation,
        sex=own.sex,
        title=own.title,
        club=own.club,
    )
    return replace(
        month,
        people=people,
        listed=replace(listed, region=own.region, birth_year=unless_zero(own.birth_year)),
    )


def public_month(
    stored: StoredReport, privacy: PrivacySettings, details: Register
) -> CensoredMonth:
    """`details` are shown in place of the report's own."""
    month = _with_register(published_month(stored), details)
    reasons = k_reasons(month.listed, month.period, month.tables.rule_numbers)
    censor = Censor(replace(month, listed=replace(month.listed, k_reason=reasons)), privacy)
    public = censor.public()
    born = filled(censor.players(month.listed).birth_year, 0)
    return CensoredMonth(
        month=public,
        top=public_top(
            public.listed,
            np.zeros_like(born) if privacy.birth is BirthDisplay.NONE else born,
            month.period,
        ),
        results=_results(public.tables.games, rules_of(stored), month.period),
        titles=TitlesTable() if month.has_own_rules else titles_reached(public.listed),
    )


def _results(games: GamesTable, rules: Rules, period: Month) -> ResultsTable:
    """The score is that of the games played; the performance, that against rated opponents."""
    group, first = groups(games.file, games.type, games.id)
    size, played = len(first), ~np.isin(games.status, _NOT_PLAYED)
    score, opposing = filled(games.score * WIN, 0), filled(games.opponent_rating, 0)
    rated = played & (opposing > 0)
    met, won, opponents = (
        total(group, np.where(rated, values, 0), size) for values in (1, score, opposing)
    )
    figure = np.zeros(size, int)
    for kind in TYPES:
        rows = (games.type[first] == kind) & (met > 0)
        figure[rows] = performance(
            met[rows], won[rows], opponents[rows], rules.of_list(kind, period).first_rating.dp
        )
    counted = total(group, games.status == GameStatus.COUNTED.code, size)
    return replace(
        ResultsTable.of(games.rows(first)),
        games=total(group, played, size),
        score=fraction(total(group, np.where(played, score, 0), size), WIN),
        performance=whole(figure, blank=met == 0),
        change=fraction(
            total(group, np.rint(np.nan_to_num(games.change) * POINT), size),
            POINT,
            blank=counted == 0,
        ),
    )


def list_paths(folder: Path, period: Month) -> list[Path]:
    return [
        (folder / report_name(period)).with_suffix(suffix) for suffix in (".xlsx", ".csv", ".txt")
    ]


def write_lists(public: CensoredMonth, head: Letterhead, folder: Path, say: Language) -> list[Path]:
    """The workbook, the list as CSV, and the list for pairing programs."""
    from processor.writers.workbook.public import (
        write_public_workbook,  # openpyxl is slow to import
    )

    workbook, table, text = paths = list_paths(folder, public.month.period)
    with StagedOutput() as output:
        write_public_workbook(public, head, say, output.file(workbook))
        write_table(public.month.listed, output.file(table), _IN_CSV)
        write_fide_list(public.month.listed, output.file(text))
    return paths


def publish_report(
    report: MonthReport, birth: str, folder: Path, others: Sequence[Path | None], say: Language
) -> list[Path]:
    """For `rate`, which has no folder. `others` are the run's other outputs."""
    paths = list_paths(folder, report.period)
    protect((file.path for file in report.files), *paths)
    refuse_twice(*paths, *others)
    protect_report(paths[0])
    with tempfile.TemporaryDirectory() as scratch:
        save_report(report, OutputPaths(workbook=(path := Path(scratch, "report.xlsx"))), say)
        public = public_month(open_report(path, Options()), privacy_of(birth, {}, say), {})
    return write_lists(public, Letterhead(report.summary.federation), folder, say)
