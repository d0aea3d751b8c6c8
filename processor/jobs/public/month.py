"""One report as the public may see it, and its workbook and lists."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from processor.archive.carry_in import read_rules_text
from processor.archive.federation.folder import report_name
from processor.archive.published import read_published_month
from processor.archive.saving import OutputPaths, save_report
from processor.archive.stored_report import StoredReport
from processor.engine.k import build_career
from processor.engine.performance import performance_rating
from processor.jobs.outputs import refuse_overwriting_report
from processor.jobs.reading import open_report
from processor.loaders.cells.values import CellParsers
from processor.model.arrays import (
    Array,
    find_positions,
    group_rows,
    map_distinct,
    object_array,
    sum_by_group,
)
from processor.model.codes import HUNDREDTHS_PER_POINT, RATING_TYPES, WIN, GameStatus, KReason
from processor.model.federation import BirthDisplay, Register
from processor.model.months import Month
from processor.model.options import Options
from processor.model.ratings import TrackRecord
from processor.model.report.fields import blank_zeros, fill_blanks, nullable_ints, to_decimals
from processor.model.report.month import MonthReport
from processor.model.report.public import (
    CensoredMonth,
    Letterhead,
    PublicList,
    ResultsTable,
    TitlesTable,
    UncensoredMonth,
)
from processor.model.report.tables import GamesTable, ListTable
from processor.model.rules.k_table import KTable
from processor.model.rules.summary import RuleSummary
from processor.report.news import public_top_table, titles_table
from processor.report.privacy import Censor, PrivacySettings
from processor.resolve.identity.register import apply_register
from processor.rules.editions import Rules
from processor.rules.files import fide_rules, parse_rules
from processor.text.language import Language
from processor.text.vocabulary import load_vocabulary
from processor.writers.atomic import (
    StagedOutput,
    refuse_duplicate_outputs,
    refuse_overwriting_inputs,
)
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


def build_privacy_settings(birth: str, register: Register, say: Language) -> PrivacySettings:
    return PrivacySettings(
        BirthDisplay(birth), register, say("public.hidden_player"), say("public.unnamed_event")
    )


def report_rules_or_fide(stored: StoredReport) -> Rules:
    """FIDE's also for a report that is too old to hold its own."""
    return parse_rules(text) if (text := read_rules_text(stored)) else fide_rules()


def infer_k_reasons(
    listed: ListTable, period: Month, rules_by_type: dict[str, RuleSummary]
) -> Array:
    """A report gives the reason only for those who played."""
    found = np.full(len(listed), KReason.LISTED.code, object)
    guesses = map_distinct(listed.guessed, CellParsers(load_vocabulary()).parse_guesses, int)
    standing = TrackRecord(
        total_games=fill_blanks(listed.total_games, 0),
        peak=fill_blanks(listed.peak, 0),
        guesses=guesses,
    )
    for kind in RATING_TYPES:
        summary = rules_by_type[kind]
        assumed_games = max(step.games_under for step in summary.k_steps)
        rules = KTable(summary.k_steps, summary.period_limit, assumed_games)
        career = build_career(
            fill_blanks(listed.rating, 0),
            standing,
            fill_blanks(listed.birth_year, 0),
            period.year,
            rules,
        )
        # A year of birth may have been corrected since.
        rows = (listed.type == kind) & (rules.k_for(career) == listed.k)
        found[rows] = object_array(rules.reason_codes())[rules.step_index_for(career)[rows]]
    return found


def _with_register(month: UncensoredMonth, register: Register) -> UncensoredMonth:
    if not register:
        return month
    people, listed = apply_register(month.players, register).players, month.rating_list
    own = people.rows(find_positions(people.id, listed.id))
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
        players=people,
        rating_list=replace(listed, region=own.region, birth_year=blank_zeros(own.birth_year)),
    )


def censor_report(
    stored: StoredReport, privacy: PrivacySettings, details: Register, say: Language
) -> CensoredMonth:
    """`details` are shown in place of the report's own."""
    month = _with_register(read_published_month(stored), details)
    reasons = infer_k_reasons(month.rating_list, month.period, month.tables.rule_summaries)
    censor = Censor(
        replace(month, rating_list=replace(month.rating_list, k_reason=reasons)), privacy
    )
    public = censor.censor_month()
    born = fill_blanks(censor.censor_player_rows(month.rating_list).birth_year, 0)
    return CensoredMonth(
        month=public,
        top=public_top_table(
            public.rating_list,
            np.zeros_like(born) if privacy.birth_display is BirthDisplay.NONE else born,
            month.period,
            say.alphabet,
        ),
        results=_results(public.tables.games, report_rules_or_fide(stored), month.period),
        titles=TitlesTable() if month.has_custom_rules else titles_table(public.rating_list),
    )


def _results(games: GamesTable, rules: Rules, period: Month) -> ResultsTable:
    """The score is that of the games played; the performance, that against rated opponents."""
    group, first = group_rows(games.file, games.type, games.id)
    size, played = len(first), ~np.isin(games.status, _NOT_PLAYED)
    score, opposing = fill_blanks(games.score * WIN, 0), fill_blanks(games.opponent_rating, 0)
    rated = played & (opposing > 0)
    met, won, opponents = (
        sum_by_group(group, np.where(rated, values, 0), size) for values in (1, score, opposing)
    )
    figure = np.zeros(size, int)
    for kind in RATING_TYPES:
        rows = (games.type[first] == kind) & (met > 0)
        figure[rows] = performance_rating(
            met[rows],
            won[rows],
            opponents[rows],
            rules.edition_for_list(kind, period).first_rating.dp,
        )
    counted = sum_by_group(group, games.status == GameStatus.COUNTED.code, size)
    return replace(
        ResultsTable.from_table(games.rows(first)),
        games=sum_by_group(group, played, size),
        score=to_decimals(sum_by_group(group, np.where(played, score, 0), size), WIN),
        performance=nullable_ints(figure, blank=met == 0),
        change=to_decimals(
            sum_by_group(group, np.rint(np.nan_to_num(games.change) * HUNDREDTHS_PER_POINT), size),
            HUNDREDTHS_PER_POINT,
            blank=counted == 0,
        ),
    )


def public_list_paths(folder: Path, period: Month) -> list[Path]:
    return [
        (folder / report_name(period)).with_suffix(suffix) for suffix in (".xlsx", ".csv", ".txt")
    ]


def write_public_lists(
    public: CensoredMonth, head: Letterhead, folder: Path, say: Language
) -> list[Path]:
    """The workbook, the list as CSV, and the list for pairing programs."""
    from processor.writers.workbook.public import (
        write_public_workbook,  # openpyxl is slow to import
    )

    workbook, table, text = paths = public_list_paths(folder, public.month.period)
    with StagedOutput() as output:
        write_public_workbook(public, head, say, output.stage_file(workbook))
        write_table(public.month.rating_list, output.stage_file(table), _IN_CSV)
        write_fide_list(public.month.rating_list, output.stage_file(text))
    return paths


def write_public_lists_from_report(
    report: MonthReport, birth: str, folder: Path, others: Sequence[Path | None], say: Language
) -> list[Path]:
    """For `rate`, which has no folder. `others` are the run's other outputs."""
    paths = public_list_paths(folder, report.period)
    refuse_overwriting_inputs((file.path for file in report.files), *paths)
    refuse_duplicate_outputs(*paths, *others)
    refuse_overwriting_report(paths[0])
    with tempfile.TemporaryDirectory() as scratch:
        save_report(report, OutputPaths(workbook=(path := Path(scratch, "report.xlsx"))), say)
        public = censor_report(
            open_report(path, Options()), build_privacy_settings(birth, {}, say), {}, say
        )
    return write_public_lists(public, Letterhead(report.summary.federation), folder, say)
