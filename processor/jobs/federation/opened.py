"""A federation's folder with its settings and register read, and the options of each of its months."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from processor.archive.federation.folder import RULES, FederationFolder
from processor.archive.federation.register import read_register, register_file
from processor.archive.federation.settings import read_settings
from processor.archive.stored import Stored, is_report
from processor.jobs.month import stored_rules
from processor.jobs.reading import open_report, reading_context
from processor.loaders.containers.discovery import source_of
from processor.loaders.containers.document import Document
from processor.loaders.reader import Holds
from processor.loaders.registry import recognise
from processor.model.federation import Register, Settings
from processor.model.months import Month
from processor.model.options import FIDE_RULES, GivenList, MonthState, Options, Progress
from processor.model.places import Where
from processor.model.problems import Problem, Problems, Refusal, refusal
from processor.rules.editions import Rules


def settings_of(path: Path) -> Settings:
    """A folder from before there were settings is named for itself."""
    return read_settings(FederationFolder(path)) or Settings(name=path.resolve().name)


@dataclass(frozen=True)
class Federation:
    folder: FederationFolder
    given: Options  # these outrank the settings

    @classmethod
    def at(cls, path: Path, given: Options | None = None) -> "Federation":
        return cls(FederationFolder(path), given or Options(lang=settings_of(path).language))

    def reporting(self, progress: Progress) -> "Federation":
        return replace(self, given=replace(self.given, progress=progress))

    @cached_property
    def settings(self) -> Settings:
        return settings_of(self.folder.path)

    @cached_property
    def _register(self) -> tuple[Register, list[Problem]]:
        context = reading_context(self.given)
        return self.given.register or read_register(self.folder, context), context.problems.found

    @property
    def register(self) -> Register:
        return self._register[0]

    @cached_property
    def own_rules(self) -> Path | None:
        if self.settings.rules:
            return Path(FIDE_RULES) if self.settings.rules == FIDE_RULES else self.folder.path / self.settings.rules
        return path if (path := self.folder.path / RULES).is_file() else None

    def month_options(self, period: Month, lists: list[GivenList]) -> Options:
        given, settings, events = self.given, self.settings, self.folder.events(period)
        return replace(
            given,
            period=period,
            lists=lists,
            events=[events] if events.is_dir() else [],
            rules=given.rules or self.own_rules,
            type=given.type or settings.type or None,
            unlisted=given.unlisted or settings.unlisted or None,
            federation=given.federation or settings.code or None,
            register=self.register,
            state=MonthState.OPEN,
        )

    def published(self, period: Month) -> Stored | None:
        try:
            return open_report(self.folder.report(period), self.given)
        except Refusal:
            return None

    def rules_as_published(self, period: Month) -> Rules | None:
        """A month that is made again keeps its own rules, unless the command or the folder names some."""
        published = None if self.given.rules or self.own_rules else self.published(period)
        return stored_rules(published) if published else None

    def lists_before(self, period: Month, problems: Problems) -> list[GivenList]:
        months = self.folder.months()
        if months and period > months[0]:
            return [GivenList(self.folder.report(period.previous))]
        return list(self.given.lists) or self.opening_lists(problems)

    def opening_lists(self, problems: Problems) -> list[GivenList]:
        """The lists that lie beside the month folders. One whose name begins with a month is that month's."""
        found, context = [], reading_context(self.given)
        register = register_file(self.folder, context)
        for path in [path for path in self.folder.loose_files() if path != register]:
            try:
                document = Document(source_of(path, context), context)
                is_list = is_report(document) or bool(recognise(document, context).holding(Holds.RATINGS))
            except Refusal as refused:
                is_list = refused.problems[0].code != "no-games"  # a damaged list must stop the run
            if is_list:
                found.append(GivenList(path, Month.parse(path.name[: len("2026-01")]), found=True))
            else:
                problems.warn("replay-passed-over", Where(path.name))
        if not found and not self.folder.settings.exists():
            raise refusal("no-opening-list", Where(str(self.folder.path)))
        return found

    def register_problems(self, known_ids: Collection[str]) -> list[Problem]:
        """`known_ids` are those of the latest month."""
        problems = Problems(list(self._register[1]))
        if unknown := sorted(self.register.keys() - set(known_ids) if self.register else []):
            problems.warn("register-id-unknown", ids=unknown)
        return problems.found
