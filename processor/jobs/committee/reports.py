"""The one job behind the season, a selection and the pool's health."""

from dataclasses import dataclass, field, replace
from typing import Any

from processor.jobs.committee.history import HistoryReader
from processor.jobs.committee.public import censor_history, refuse_telling_ages
from processor.jobs.committee.saving import temporary_workbook
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_status
from processor.jobs.privacy.audit import Audit
from processor.model.codes import STANDARD
from processor.model.committee.document import Document
from processor.model.committee.history import Disclosure, History
from processor.model.committee.requests import (
    HealthRequest,
    Request,
    SeasonRequest,
    SelectionRequest,
    Span,
)
from processor.model.locations import Location
from processor.model.months import MONTHS_PER_YEAR, Month
from processor.model.phrase import phrase, type_phrase
from processor.model.problems import Problems, refusal
from processor.report.committee.groups import Group
from processor.report.committee.health import lists_for_health, measure_health
from processor.report.committee.health_document import health_document
from processor.report.committee.health_json import health_json
from processor.report.committee.season import season_before
from processor.report.committee.season_document import season_divisions, season_document
from processor.report.committee.selection_document import selection_document
from processor.resources import setting
from processor.text.language import Language
from processor.text.wording import describe_months


@dataclass(frozen=True)
class CommitteeReport:
    document: Document
    groups: list[Group] = field(default_factory=list)  # A season can be narrowed to each of these.
    rating_type: str = ""  # A selection is of this type.
    figures: dict[str, Any] = field(default_factory=dict)  # These are the health's, for JSON.
    is_private: bool = False  # It names players, and ignores the privacy settings.


def make_report(
    federation: Federation, request: Request, say: Language, is_public: bool = False
) -> CommitteeReport:
    """Reads the published months, and changes none. Names are sorted by the language's alphabet."""
    return _ReportMaker(federation.fresh_copy(), say, is_public).make(request)


class _ReportMaker:
    def __init__(self, federation: Federation, say: Language, is_public: bool) -> None:
        self.federation = federation
        self.say = say
        self.is_public = is_public
        self.audit: Audit | None = None  # Censoring the history sets this.
        self.published_months = federation.folder.published_months()
        if not self.published_months:
            raise refusal("no-lists-to-report", Location(str(federation.folder.path)))

    def make(self, request: Request) -> CommitteeReport:
        match request:
            case SeasonRequest():
                span = self._choose_span(request.first, request.last, MONTHS_PER_YEAR)
                report = self._make_season(request, span)
            case SelectionRequest():
                span = self._choose_span(None, request.period, self._list_count(request))
                report = self._make_selection(request, span)
            case HealthRequest():
                span = self._choose_span(request.first, request.last, len(self.published_months))
                report = self._make_health(span)
        return self._finish(report, span, names_players=not isinstance(request, HealthRequest))

    def _finish(self, report: CommitteeReport, span: Span, names_players: bool) -> CommitteeReport:
        is_private = names_players and not self.is_public
        warnings = Problems(list(report.document.warnings))
        waiting_months = folder_status(self.federation).waiting_months
        if stale_months := [month for month in span.months if month in waiting_months]:
            warnings.warn("report-of-stale-lists", months=describe_months(stale_months))
        sentences = list(report.document.sentences)
        if names_players:
            sentences.append(phrase("committee.private" if is_private else "committee.public"))
        document = replace(
            report.document,
            federation_name=self.federation.settings.name,
            sentences=sentences,
            warnings=warnings.items,
        )
        if self.audit:
            # The workbook has every word that the page, the terminal or a CSV file would show.
            with temporary_workbook(document, self.say) as path:
                self.audit.check([path])
        return replace(report, document=document, is_private=is_private)

    def _list_count(self, request: SelectionRequest) -> int:
        return request.months or setting("selection", "months")

    def _choose_span(self, first: Month | None, last: Month | None, list_count: int) -> Span:
        """Without `first`, the span has so many lists, or as many as there are."""
        months = self.published_months
        last = last or months[-1]
        span = Span(first or max(last.plus(1 - list_count), months[0]), last)
        for month in (span.last, span.first, *span.months):
            if month not in months:
                raise refusal("list-not-published", month=month, months=describe_months(months))
        if span.first > span.last:
            raise refusal("lists-out-of-order", first=span.first, last=span.last)
        return span

    def _disclose(self, reader: HistoryReader, history: History) -> Disclosure:
        if not self.is_public:
            return Disclosure.of_everything(history)
        disclosure, self.audit = censor_history(self.federation, reader, history, self.say)
        return disclosure

    def _make_season(self, request: SeasonRequest, span: Span) -> CommitteeReport:
        old_months = [
            month for month in season_before(span).months if month in self.published_months
        ]
        reader = HistoryReader(self.federation, [*old_months, *span.months])
        history = reader.read_with_results([span.first.previous, span.last], span)
        disclosure = self._disclose(reader, history)
        alphabet = self.say.alphabet
        divisions = season_divisions(history, disclosure, span, alphabet)
        document = season_document(history, disclosure, span, request, divisions, alphabet)
        groups = [group for division in divisions for group in division.groups]
        return CommitteeReport(document, groups=groups)

    def _make_selection(self, request: SelectionRequest, span: Span) -> CommitteeReport:
        if 0 < request.born_to < request.born_from:
            raise refusal("years-out-of-order", first=request.born_from, last=request.born_to)
        if self.is_public:
            refuse_telling_ages(self.federation, request, span.last)
        reader = HistoryReader(self.federation, span.months)
        history = reader.read(span.months)
        usual_types = (self.federation.settings.type, STANDARD, *history.types)
        rating_type = request.type or next(name for name in usual_types if name in history.types)
        if rating_type not in history.types:
            types = list(map(type_phrase, history.types))
            raise refusal("type-not-listed", type=type_phrase(rating_type), types=types)
        disclosure = self._disclose(reader, history)
        request = replace(request, type=rating_type)
        document = selection_document(history, disclosure, span, request, self.say.alphabet)
        return CommitteeReport(document, rating_type=rating_type)

    def _make_health(self, span: Span) -> CommitteeReport:
        """This report names nobody, so its public copy is the same."""
        months = [month for month in self.published_months if month <= span.last]
        history = HistoryReader(self.federation, months).read(lists_for_health(span))
        health_by_type = {name: measure_health(history, span, name) for name in history.types}
        figures = {name: health_json(health) for name, health in health_by_type.items()}
        return CommitteeReport(health_document(health_by_type, span), figures=figures)
