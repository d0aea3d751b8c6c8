"""The form for a federation's rules, with a preview of what a change would have done."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from processor.jobs.federation.own_rules import (
    RulesPreview,
    checked_rules_text,
    current_rules,
    preview_rules,
    save_rules,
)
from processor.jobs.federation.status import folder_digest, folder_status
from processor.model.codes import RATING_TYPES
from processor.model.locations import NOWHERE
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Problem, Refusal, refusal
from processor.model.report.fields import ColumnKind, ReportColumn
from processor.model.report.tables import DifferencesTable
from processor.model.rules.k_table import STEP_CONDITIONS
from processor.model.rules.summary import BelowFloor, FirstRatingMethod
from processor.rules.amending import RulesChange, custom_change_dates
from processor.rules.blocks import TomlTable, section_values
from processor.rules.editions import PreferredRatingColumn, Rules
from processor.rules.files import fide_rules
from processor.text.language import language_texts
from processor.web.pages.corrections import refusal_errors
from processor.web.paging import TableView, paged_table_view
from processor.web.request_context import (
    app_state,
    current_federation,
    federation_blueprint,
    redirect_to,
    request_value,
)

pages = federation_blueprint("rules")

# The form has a field `section.key` for each of these keys of a rules file.
_KEYS_BY_SECTION = {
    "k": ("period_limit",),
    "gap_cap": ("gap", "exempt_from"),
    "first_rating": ("method", "rating", "games", "draws", "draw_rating", "maximum"),
    "floor": ("rating", "below"),
    "activity": ("periods",),
}
_CHOICES_BY_KEY = {"method": list(FirstRatingMethod), "below": list(BelowFloor)}
# A step is one row of the table of K: a value of K, and the conditions for getting it.
_STEP_KEYS = ("k", *(condition.key for condition in STEP_CONDITIONS))
_STEP_COLUMNS = ("order", *_STEP_KEYS)
_BLANK_STEP_COUNT = 3
# A step with no number under "order" comes after all that have one.
_UNNUMBERED_STEP_ORDER = 10_000
# New rules can start from any of this many coming lists.
_START_MONTH_COUNT = 13


class RulesPreviewTable(DifferencesTable):
    """The differences between a published list and the same list under the new rules."""

    rating_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="as_published")
    rating_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="under_new_rules")
    k_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_as_published")
    k_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_under_new_rules")


@dataclass(frozen=True)
class _Trial:
    """The outcome of trying the form's rules. The defaults describe a form not yet sent."""

    form_errors: Sequence[Problem] = ()
    can_save: bool = False
    # Valid rules are tried on the published months, which gives either errors or a preview.
    replay_errors: Sequence[Problem] = ()
    preview: RulesPreview | None = None
    differences: TableView | None = None


@pages.get("/rules")
def form() -> ResponseReturnValue:
    """Shows the form. If the form's fields were sent, it also tries them, but saves nothing."""
    federation = current_federation()
    rules = current_rules(federation)
    published_months = folder_status(federation).published_months
    base_rules = _base_rules(rules)
    is_submitted = "last_k" in request.values
    values_by_section = _read_values() if is_submitted else _initial_values(base_rules)
    *steps, last_step = values_by_section["k"]["steps"]
    default_name = rules.name if rules.checksum else federation.settings.name
    printed_rating = request_value("printed_rating") or rules.printed_rating
    return render_template(
        "rules.html",
        rules=rules,
        rules_name=request_value("name") or default_name,
        printed_rating=printed_rating,
        printed_rating_choices=list(PreferredRatingColumn),
        has_fide_checks=_is_ticked("checks") if is_submitted else _had_fide_checks(rules),
        is_submitted=is_submitted,
        change_dates=custom_change_dates(rules),
        types_differ=_rating_types_differ(base_rules),
        values_by_section=values_by_section,
        keys_by_section=_KEYS_BY_SECTION,
        choices_by_key=_CHOICES_BY_KEY,
        steps=steps + [{}] * _BLANK_STEP_COUNT,
        step_columns=_STEP_COLUMNS,
        last_k=last_step["k"],
        start_months=_start_months(published_months),
        # The choice of printed rating has no date, so a change to it holds from the first list.
        can_start_later=printed_rating == rules.printed_rating,
        trial=_try_change(_read_change(rules)) if is_submitted else _Trial(),
    )


@pages.post("/rules")
def save() -> ResponseReturnValue:
    federation = current_federation()
    since = Month.parse(request_value("since"))
    published_months = federation.folder.published_months()
    if since and published_months and since <= published_months[-1]:
        raise refusal("out-of-date")
    change = _read_change(current_rules(federation))
    save_rules(federation, change, since, request_value("checksum"))
    if since:
        return redirect_to(url_for(".form"), phrase("app.rules_saved", month=since))
    if folder_status(federation).stale_months:
        return redirect_to(url_for("corrections.preview"), phrase("app.saved_touches_lists"))
    return redirect_to(url_for(".form"), phrase("app.saved"))


def _is_ticked(field: str) -> bool:
    return bool(request_value(field))


def _had_fide_checks(rules: Rules) -> bool:
    """Says whether the box for FIDE's checks opens ticked. New rules go without them."""
    return bool(rules.checksum) and rules.has_deadlines


def _start_months(published_months: list[Month]) -> list[Month]:
    """Returns the coming lists that new rules can start from, once any list is published."""
    if not published_months:
        return []
    next_period = published_months[-1].next
    return [next_period.plus(offset) for offset in range(_START_MONTH_COUNT)]


def _selected_rating_types() -> tuple[str, ...]:
    """Returns the rating type whose tab is open, or else all three."""
    rating_type = request_value("type")
    return (rating_type,) if rating_type in RATING_TYPES else RATING_TYPES


def _base_rules(rules: Rules) -> Rules:
    """Returns the rules that the form starts from, which are FIDE's if the officer asked."""
    return fide_rules() if request_value("from_fides") else rules


def _latest_values(rules: Rules, rating_type: str) -> dict[str, TomlTable]:
    """Returns the form's sections of the rules' latest edition."""
    edition = rules.edition_on(rating_type, date.max)
    return {section: section_values(edition, section) for section in _KEYS_BY_SECTION}


def _initial_values(rules: Rules) -> dict[str, TomlTable]:
    """Returns what the form opens with. The form for all three types shows the first type's."""
    return _latest_values(rules, _selected_rating_types()[0])


def _rating_types_differ(rules: Rules) -> bool:
    """Says whether the selected types differ in a section where FIDE's rules treat them alike."""
    rating_types = _selected_rating_types()
    first_values, *other_values = [
        _latest_values(rules, rating_type) for rating_type in rating_types
    ]
    fide_first_values = _latest_values(fide_rules(), rating_types[0])
    fide_last_values = _latest_values(fide_rules(), rating_types[-1])
    return any(
        values[section] != first_values[section]
        for values in other_values
        for section in _KEYS_BY_SECTION
        if fide_first_values[section] == fide_last_values[section]
    )


def _read_change(rules: Rules) -> RulesChange:
    """Returns only what the officer has altered, so that the types keep their other differences."""
    initial_values = _initial_values(_base_rules(rules))
    changes_by_section = {}
    for section, values in _read_values().items():
        changes_by_section[section] = {
            key: value for key, value in values.items() if value != initial_values[section][key]
        }
    has_fide_checks = _is_ticked("checks")
    return RulesChange(
        name=request_value("name") or current_federation().settings.name,
        printed_rating=request_value("printed_rating"),
        types=_selected_rating_types(),
        values_by_section=changes_by_section,
        starts_from_fide=bool(request_value("from_fides")),
        has_fide_checks=None if has_fide_checks == _had_fide_checks(rules) else has_fide_checks,
    )


def _read_values() -> dict[str, TomlTable]:
    """Returns what the form holds, by section."""
    values_by_section: dict[str, TomlTable] = {}
    for section, keys in _KEYS_BY_SECTION.items():
        values_by_section[section] = {
            key: _parse_value(request_value(f"{section}.{key}")) for key in keys
        }
    values_by_section["k"]["steps"] = _read_steps()
    return values_by_section


def _read_steps() -> list[TomlTable]:
    """Returns the steps of K in the order of their numbers, and then the step for everyone else."""
    columns = [request.values.getlist(f"step.{column}") for column in _STEP_COLUMNS]
    rows = [dict(zip(_STEP_COLUMNS, cells, strict=True)) for cells in zip(*columns, strict=False)]
    steps: list[TomlTable] = []
    for row in sorted(rows, key=_step_order):
        step = {key: _parse_value(row[key]) for key in _STEP_KEYS if row[key].strip()}
        if step:
            steps.append(step)
    steps.append({"k": _parse_value(request_value("last_k"))})
    return steps


def _step_order(row: dict[str, str]) -> int:
    if re.fullmatch(r"[0-9]{1,4}", row["order"]):
        return int(row["order"])
    return _UNNUMBERED_STEP_ORDER


def _parse_value(text: str) -> int | str:
    """Returns a whole number as an int. Anything else is left for the rules' checks to judge."""
    text = text.strip()
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else text[:20]


def _try_change(change: RulesChange) -> _Trial:
    """Checks the changed rules, and rates the published months again under them."""
    federation = current_federation()
    try:
        rules_text = checked_rules_text(federation, change)
    except Refusal as failure:
        return _Trial(form_errors=_reword_for_form(failure.problems))
    if not federation.folder.published_months():
        return _Trial(can_save=True)
    try:
        preview = app_state().tasks.run_cached(
            slot=(federation.folder.path, "rules"),
            cache_key=(folder_digest(federation), rules_text),
            work=lambda progress: preview_rules(federation.with_progress(progress), change),
        )
    except Refusal as failure:
        return _Trial(can_save=True, replay_errors=refusal_errors(failure))
    return _Trial(can_save=True, preview=preview, differences=_differences_view(preview))


def _reword_for_form(problems: list[Problem]) -> list[Problem]:
    """Returns each fault once, named by its label in the form, since the officer sees no file."""
    problems_by_details = {}
    for problem in problems:
        details = dict(problem.details)
        rules_key = str(details.get("key"))
        label_key = f"rules_form.{rules_key.replace('.', '-')}"
        if label_key in language_texts("en"):
            details["key"] = phrase("common.quoted", words=phrase(label_key))
        problems_by_details[repr(details)] = replace(problem, location=NOWHERE, details=details)
    return list(problems_by_details.values())


def _differences_view(preview: RulesPreview) -> TableView:
    """Returns the differences in the latest list, the largest first."""
    latest_month = preview.replay_result.months[-1]
    table = RulesPreviewTable.from_table(latest_month.differences)
    # A player who gains or loses a rating has a blank difference, and comes first of all.
    sizes = np.nan_to_num(abs(table.difference), nan=np.inf)
    largest_first = np.argsort(-sizes, kind="stable")
    columns = [
        RulesPreviewTable.type,
        RulesPreviewTable.name,
        RulesPreviewTable.id,
        RulesPreviewTable.rating_a,
        RulesPreviewTable.rating_b,
        RulesPreviewTable.difference,
        RulesPreviewTable.k_a,
        RulesPreviewTable.k_b,
    ]
    return paged_table_view(table.rows(largest_first), columns)
