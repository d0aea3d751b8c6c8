"""The federation's rules as a form, and what a change would have done."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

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
from processor.rules.blocks import RuleBlock, section_values
from processor.rules.editions import PrintedRating, Rules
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

_FIELDS = {
    "k": ("period_limit",),
    "gap_cap": ("gap", "exempt_from"),
    "first_rating": ("method", "rating", "games", "draws", "draw_rating", "maximum"),
    "floor": ("rating", "below"),
    "activity": ("periods",),
}
_CHOICES = {"method": list(FirstRatingMethod), "below": list(BelowFloor)}
_OF_A_STEP = ("k", *(own.key for own in STEP_CONDITIONS))
_UNTRIED = {"faults": [], "can_save": False, "trial": None, "stopped": []}
_SPARE_STEPS, _MONTHS_AHEAD = 3, 13


class RulesPreviewTable(DifferencesTable):
    rating_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="as_published")
    rating_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="under_new_rules")
    k_a: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_as_published")
    k_b: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="k_under_new_rules")


def _types() -> tuple[str, ...]:
    return (request_value("type"),) if request_value("type") in RATING_TYPES else RATING_TYPES


def _in_force(rules: Rules, kind: str = "") -> dict[str, RuleBlock]:
    """For all three types, the form shows the first's."""
    edition = rules.edition_on(kind or _types()[0], date.max)
    return {name: section_values(edition, name) for name in _FIELDS}


def _types_differ(rules: Rules) -> bool:
    """Beyond what they do under FIDE's rules."""
    shown, fides = ([_in_force(own, kind) for kind in _types()] for own in (rules, fide_rules()))
    return any(
        own[name] != shown[0][name]
        for own in shown
        for name in _FIELDS
        if fides[0][name] == fides[-1][name]
    )


def _starting_point(rules: Rules) -> Rules:
    return fide_rules() if request_value("from_fides") else rules


def _value(written: str) -> int | str:
    """Anything but a number is left for the rules' own checks to refuse."""
    return int(written) if re.fullmatch(r"[0-9]{1,9}", written := written.strip()) else written[:20]


def _typed_steps() -> list[RuleBlock]:
    """In the order of their numbers, and then the one for everyone else."""
    rows = zip(
        *(request.values.getlist(f"step.{key}") for key in ("order", *_OF_A_STEP)), strict=False
    )
    ordered = sorted(
        rows, key=lambda row: int(row[0]) if re.fullmatch(r"[0-9]{1,4}", row[0]) else 10_000
    )
    steps = [
        {key: _value(own) for key, own in zip(_OF_A_STEP, row[1:], strict=True) if own.strip()}
        for row in ordered
    ]
    return [*filter(None, steps), {"k": _value(request_value("last_k"))}]


def _typed_keys() -> dict[str, RuleBlock]:
    keys: dict[str, RuleBlock] = {
        name: {key: _value(request_value(f"{name}.{key}")) for key in own}
        for name, own in _FIELDS.items()
    }
    keys["k"]["steps"] = _typed_steps()
    return keys


def _change(rules: Rules) -> RulesChange:
    """Only what the officer has altered, so that the types keep their other differences."""
    before = _in_force(_starting_point(rules))
    keys = {
        name: {key: value for key, value in own.items() if value != before[name][key]}
        for name, own in _typed_keys().items()
    }
    name = request_value("name") or current_federation().settings.name
    return RulesChange(
        name,
        request_value("printed_rating"),
        _types(),
        keys,
        starts_from_fide=bool(request_value("from_fides")),
    )


def _by_label(refused: Refusal) -> list[Problem]:
    """A fault is told once, by the form's own words, since the officer sees no file."""
    found = {}
    for problem in refused.problems:
        key = f"rules_form.{str(problem.details.get('key')).replace('.', '-')}"
        details = problem.details | (
            {"key": phrase("common.quoted", words=phrase(key))}
            if key in language_texts("en")
            else {}
        )
        found[repr(details)] = replace(problem, location=NOWHERE, details=details)
    return list(found.values())


def _moves(trial: RulesPreview) -> TableView:
    table = RulesPreviewTable.from_table(trial.replay_result.months[-1].differences)
    table = table.rows(np.argsort(-np.nan_to_num(abs(table.difference), nan=np.inf), kind="stable"))
    figures = [
        RulesPreviewTable.rating_a,
        RulesPreviewTable.rating_b,
        RulesPreviewTable.difference,
        RulesPreviewTable.k_a,
        RulesPreviewTable.k_b,
    ]
    return paged_table_view(
        table, [RulesPreviewTable.type, RulesPreviewTable.name, RulesPreviewTable.id, *figures]
    )


def _tried(change: RulesChange) -> dict[str, Any]:
    own = current_federation()
    try:
        text = checked_rules_text(own, change)
    except Refusal as refused:
        return {"faults": _by_label(refused)}
    if not own.folder.published_months():
        return {"can_save": True}
    try:
        slot, stamp = (own.folder.path, "rules"), (folder_digest(own), text)
        trial = app_state().tasks.run_cached(
            slot, stamp, lambda progress: preview_rules(own.with_progress(progress), change)
        )
    except Refusal as refused:
        return {"can_save": True, "stopped": refusal_errors(refused)}
    return {"can_save": True, "trial": trial, "table": _moves(trial)}


@pages.get("/rules")
def form() -> ResponseReturnValue:
    """Sent with its fields, it tries them, and changes nothing."""
    rules, status = current_rules(current_federation()), folder_status(current_federation())
    is_sent = "last_k" in request.values
    keys = _typed_keys() if is_sent else _in_force(_starting_point(rules))
    *steps, last = keys["k"]["steps"]
    first = status.published_months[-1].next if status.published_months else None
    printed_rating = request_value("printed_rating") or rules.printed_rating
    return render_template(
        "rules.html",
        rules=rules,
        name=request_value("name")
        or (rules.name if rules.checksum else current_federation().settings.name),
        printed_rating=printed_rating,
        is_sent=is_sent,
        days=custom_change_dates(rules),
        types_differ=_types_differ(_starting_point(rules)),
        printed_ratings=list(PrintedRating),
        keys=keys,
        fields=_FIELDS,
        choices=_CHOICES,
        steps=[*steps, *[{}] * _SPARE_STEPS],
        of_a_step=_OF_A_STEP,
        last_k=last["k"],
        months=[first.plus(ahead) for ahead in range(_MONTHS_AHEAD)] if first else [],
        may_wait=printed_rating == rules.printed_rating,
        **_UNTRIED | (_tried(_change(rules)) if is_sent else {}),
    )


@pages.post("/rules")
def save() -> ResponseReturnValue:
    own, since = current_federation(), Month.parse(request_value("since"))
    published = own.folder.published_months()
    if since and published and since <= published[-1]:
        raise refusal("out-of-date")
    save_rules(own, _change(current_rules(own)), since, request_value("checksum"))
    if not since and folder_status(own).stale_months:
        return redirect_to(url_for("corrections.preview"), phrase("app.saved_touches_lists"))
    return redirect_to(
        url_for(".form"), phrase("app.rules_saved", month=since) if since else phrase("app.saved")
    )
