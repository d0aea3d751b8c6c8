"""One report as the public may see it, and its workbook and lists."""

import csv
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from processor.archive.carry_in import read_rules_text
from processor.archive.federation.folder import report_name
from processor.archive.federation.month_tables import MonthTables
from processor.archive.published import read_published_month
from processor.archive.saving import OutputPaths, save_report
from processor.archive.stored_report import StoredReport
from processor.engine.k import build_career
from processor.jobs.outputs import refuse_overwriting_report
from processor.jobs.privacy.audit import Audit, CensorNotes
from processor.jobs.public.events import read_event_numbers, read_standings
from processor.jobs.public.register import RegisterView
from processor.jobs.reading import open_report
from processor.loaders.cells.values import CellParsers
from processor.model.arrays import (
    Array,
    map_distinct,
    object_array,
)
from processor.model.codes import RATING_TYPES, KReason
from processor.model.federation import BirthDisplay
from processor.model.months import Month
from processor.model.options import Options
from processor.model.ratings import TrackRecord
from processor.model.report.fields import fill_blanks
from processor.model.report.month import MonthReport
from processor.model.report.privacy import NationalIds
from processor.model.report.public import (
    CensoredMonth,
    Letterhead,
    PublicList,
    TitlesTable,
)
from processor.model.report.tables import ListTable
from processor.model.rules.k_table import KTable
from processor.model.rules.summary import RuleSummary
from processor.report.news import public_top_table, titles_table
from processor.report.privacy.censor import Censor, with_names_of
from processor.report.privacy.ids import IdPolicy
from processor.report.privacy.settings import PrivacySettings
from processor.report.standings import with_games_of
from processor.rules.editions import PreferredRatingColumn, Rules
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

_CSV_COLUMNS = (
    PublicList.type,
    PublicList.id,
    PublicList.name,
    PublicList.federation,
    PublicList.sex,
    PublicList.title,
    PublicList.birth_year,
    PublicList.age_group,
    PublicList.rating,
    PublicList.games,
    PublicList.k,
    PublicList.inactive,
    PublicList.rank,
    PublicList.change,
    PublicList.period,
    PublicList.club,
    PublicList.region,
)


def default_privacy(birth_display: str, say: Language) -> PrivacySettings:
    """Returns the settings of a federation that hides nobody."""
    return PrivacySettings(
        BirthDisplay(birth_display),
        hidden_name=say("public.hidden_player"),
        unnamed_event=say("public.unnamed_event"),
        withheld_event=say("public.withheld_event"),
    )


def report_rules_or_fide(report: StoredReport) -> Rules:
    """Returns the report's rules, or FIDE's if it is too old to hold its own."""
    rules_text = read_rules_text(report)
    return parse_rules(rules_text) if rules_text else fide_rules()


def infer_k_reasons(
    rating_list: ListTable, period: Month, rules_by_type: dict[str, RuleSummary]
) -> Array:
    """Returns the reason for each player's K. A report gives it only for those who played."""
    reasons = np.full(len(rating_list), KReason.LISTED.code, object)
    parse_guesses = CellParsers(load_vocabulary()).parse_guesses
    track_record = TrackRecord(
        total_games=fill_blanks(rating_list.total_games, 0),
        peak=fill_blanks(rating_list.peak, 0),
        guesses=map_distinct(rating_list.guessed, parse_guesses, int),
    )
    ratings = fill_blanks(rating_list.rating, 0)
    birth_years = fill_blanks(rating_list.birth_year, 0)
    for rating_type in RATING_TYPES:
        rules = rules_by_type[rating_type]
        assumed_games = max(step.games_under for step in rules.k_steps)
        k_table = KTable(rules.k_steps, rules.period_limit, assumed_games)
        career = build_career(ratings, track_record, birth_years, period.year, k_table)
        # The table may give another K than the list, if a year of birth has been corrected since.
        is_explained = (rating_list.type == rating_type) & (k_table.k_for(career) == rating_list.k)
        step_indexes = k_table.step_index_for(career)[is_explained]
        reasons[is_explained] = object_array(k_table.reason_codes())[step_indexes]
    return reasons


def censor_report(
    report: StoredReport,
    privacy: PrivacySettings,
    register: RegisterView,
    audit: Audit,
    say: Language,
    earlier_reports: Sequence[Path] = (),
    cache: MonthTables | None = None,
) -> tuple[CensoredMonth, CensorNotes]:
    """Returns what the public may see of a report. The register's details replace the report's."""
    published_month = read_published_month(report)
    if cache:
        cache.keep(published_month)
    privacy = with_names_of(privacy, published_month.players)
    month = register.applied_to(published_month)
    k_reasons = infer_k_reasons(month.rating_list, month.period, month.tables.rule_summaries)
    list_with_reasons = replace(month.rating_list, k_reason=k_reasons)
    rules = report_rules_or_fide(report)
    standings = read_standings(report, month, rules)
    month = replace(month, events=with_games_of(month.events, standings))
    event_numbers = read_event_numbers(report, earlier_reports)
    censor = Censor(replace(month, rating_list=list_with_reasons), privacy, event_numbers)
    notes = audit.watch(censor)
    public_month = censor.censor_month()
    if (members := register.select_members(month)) is not None:
        # Whoever is among the players gets a page.
        public_month = replace(public_month, players=censor.censor_players(members))
    public_list = public_month.rating_list

    birth_years = fill_blanks(censor.censor_player_rows(month.rating_list).birth_year, 0)
    if privacy.birth_display is BirthDisplay.NONE:
        birth_years = np.zeros_like(birth_years)
    top = public_top_table(public_list, birth_years, month.period, say.alphabet)
    standings = censor.censor_standings(standings)
    titles = TitlesTable() if month.has_custom_rules else titles_table(public_list)
    uses_national_ratings = rules.printed_rating is PreferredRatingColumn.NATIONAL
    return CensoredMonth(public_month, top, standings, titles, uses_national_ratings), notes


def public_list_paths(folder: Path, period: Month) -> list[Path]:
    """Returns the paths of the workbook, the list as CSV, and the lists for pairing programs."""
    path = folder / report_name(period)
    paths = [path.with_suffix(suffix) for suffix in (".xlsx", ".csv", ".txt")]
    return [*paths, folder / f"swiss-manager-{period}.xlsx"]


def read_public_rows(csv_path: Path) -> Iterator[dict[str, str]]:
    """Returns the rows of a public list as it was last written."""
    lines = csv_path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return csv.DictReader(lines, restval="")


def write_public_lists(
    censored_month: CensoredMonth, letterhead: Letterhead, folder: Path, say: Language
) -> list[Path]:
    """Writes the workbook, the list as CSV, and the lists for pairing programs."""
    # This is imported here because openpyxl is slow to import.
    from processor.writers.workbook.public import write_public_workbook
    from processor.writers.workbook.swiss_manager import write_swiss_manager_list

    paths = public_list_paths(folder, censored_month.month.period)
    workbook_path, csv_path, text_path, swiss_manager_path = paths
    rating_list = censored_month.month.rating_list
    with StagedOutput() as output:
        write_public_workbook(censored_month, letterhead, say, output.stage_file(workbook_path))
        write_table(rating_list, output.stage_file(csv_path), _CSV_COLUMNS)
        write_fide_list(rating_list, output.stage_file(text_path))
        write_swiss_manager_list(
            rating_list,
            censored_month.uses_national_ratings,
            say,
            output.stage_file(swiss_manager_path),
        )
    return paths


def write_public_lists_from_report(
    report: MonthReport,
    birth_display: str,
    folder: Path,
    other_outputs: Sequence[Path | None],
    say: Language,
) -> list[Path]:
    """Writes the public lists for `rate`, which has no federation's folder and so no register."""
    paths = public_list_paths(folder, report.period)
    workbook_path = paths[0]
    refuse_overwriting_inputs((file.path for file in report.files), *paths)
    refuse_duplicate_outputs(*paths, *other_outputs)
    refuse_overwriting_report(workbook_path)
    # The public files are always made from a stored report, so one is stored for the purpose.
    with tempfile.TemporaryDirectory() as temporary_dir:
        report_path = Path(temporary_dir, "report.xlsx")
        save_report(report, OutputPaths(workbook=report_path), say)
        stored_report = open_report(report_path, Options())
        id_policy = IdPolicy.of(
            report.rated_month.resolved.identified.players, NationalIds.NOT_SAID
        )
        privacy = replace(default_privacy(birth_display, say), id_policy=id_policy)
        audit = Audit(privacy)
        censored_month, _ = censor_report(stored_report, privacy, RegisterView(), audit, say)
        letterhead = Letterhead(report.summary.federation)
        written_paths = write_public_lists(censored_month, letterhead, Path(temporary_dir), say)
        audit.check(written_paths)
        with StagedOutput() as output:
            for path in written_paths:
                shutil.copyfile(path, output.stage_file(folder / path.name))
    return paths
