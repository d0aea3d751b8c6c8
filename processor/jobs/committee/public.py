"""Takes out of a report's people and events all that the public may not see."""

from dataclasses import replace

import numpy as np

from processor.jobs.committee.history import HistoryReader
from processor.jobs.federation.federation import Federation
from processor.jobs.privacy.audit import Audit
from processor.jobs.privacy.precautions import recover_hidden
from processor.jobs.privacy.secrets import Secrets
from processor.jobs.public.register import view_register
from processor.model.arrays import NO_ROW, Array, map_distinct, mask_of_rows, object_array
from processor.model.committee.history import Disclosure, History, People
from processor.model.committee.requests import BIRTH_YEARS, SelectionRequest
from processor.model.federation import BirthDisplay
from processor.model.inputs import Players
from processor.model.months import Month, format_month_number
from processor.model.problems import refusal
from processor.model.report.public import UncensoredMonth
from processor.model.report.tables import EventsTable, GamesTable
from processor.report.committee.groups import name_age_groups
from processor.report.privacy.censor import Censor, with_names_of
from processor.report.privacy.settings import PrivacySettings
from processor.text.language import Language


def censor_history(
    federation: Federation, reader: HistoryReader, history: History, say: Language
) -> tuple[Disclosure, Audit]:
    """Returns what a public copy may say, and the audit that it must then pass."""
    recover_hidden(federation.fresh_copy())
    secrets = Secrets(federation.fresh_copy(), reader.latest_month.report)
    secrets.check_register()
    privacy = with_names_of(secrets.privacy_settings(say), reader.months[-1].players)
    for month in reader.months:
        # An event may be named for a hidden player as that month spelt them.
        privacy = with_names_of(privacy, Players.from_table(month.games))
    whole_span = _as_one_month(reader)
    censor = Censor(whole_span, privacy)
    audit = Audit(privacy)
    audit.watch(censor)

    people = history.people
    members = view_register(federation)[whole_span.period].select_members(whole_span)
    if members is not None:
        is_member = mask_of_rows(reader.people_index.find(members.id), len(people))
        people = replace(people, is_listed=people.is_listed & is_member)
    hidden_rows = reader.people_index.find(object_array(censor.hidden_names_by_id))
    is_hidden = mask_of_rows(hidden_rows[hidden_rows != NO_ROW], len(people))
    is_id_private = map_distinct(people.id, censor.private_ids.__contains__, bool)
    results = history.results
    periods = map_distinct(results.period, format_month_number)
    disclosure = Disclosure(
        people=_censor_people(people, is_hidden, is_id_private, privacy),
        event_names=object_array(map(censor.public_event_name, results.event, periods)),
        is_public=True,
    )
    return disclosure, audit


def _as_one_month(reader: HistoryReader) -> UncensoredMonth:
    """Returns the last month with the games and events of them all, for the censor to look at."""
    months = reader.months
    last_month = months[-1].as_month_of_games()
    people = reader.people_index.people
    games = GamesTable.concat([month.games for month in months])
    return replace(
        last_month,
        players=Players.from_table(people.rows(slice(len(months[-1].players)))),
        former_ids=months[-1].former_ids,
        tables=replace(last_month.tables, games=games),
        events=EventsTable.concat([month.events for month in months]),
        unnamed_events=frozenset().union(*(month.read_unnamed_events() for month in months)),
    )


def _censor_people(
    people: People, is_hidden: Array, is_id_private: Array, privacy: PrivacySettings
) -> People:
    """Builds the table from the details that may go out. A hidden player keeps a nameless row."""
    shows_year = privacy.birth_display is BirthDisplay.YEAR
    shows_age_group = privacy.birth_display is not BirthDisplay.NONE
    # Of a guest or another federation's player, the public files give only the name.
    is_listed = people.is_listed & ~is_hidden
    return People(
        id=np.where(is_hidden | is_id_private, "", people.id),
        name=np.where(is_hidden, privacy.hidden_name, people.name),
        sex=np.where(is_listed, people.sex, ""),
        club=np.where(is_listed, people.club, ""),
        birth_year=np.where(is_listed & shows_year, people.birth_year, 0),
        age_group=np.where(is_listed & shows_age_group, people.age_group, ""),
        is_listed=is_listed,
    )


def refuse_telling_ages(federation: Federation, request: SelectionRequest, period: Month) -> None:
    """Refuses years of birth that would tell the public more than the federation's lists do."""
    birth_display = BirthDisplay(federation.settings.public_birth)
    # Each pair of years lies across one end of the range.
    ends = [(request.born_from - 1, request.born_from)] if request.born_from else []
    ends += [(request.born_to, request.born_to + 1)] if request.born_to else []
    if not ends or birth_display is BirthDisplay.YEAR:
        return
    if birth_display is BirthDisplay.NONE:
        raise refusal("selection-tells-ages")
    if any(len(set(name_age_groups(np.array(years), period))) == 1 for years in ends):
        years = np.arange(period.year, BIRTH_YEARS[0], -1)
        groups = name_age_groups(years, period)
        oldest_rows = np.flatnonzero(groups[:-1] != groups[1:])
        limits = [f"{groups[row]} {years[row]}" for row in oldest_rows]
        raise refusal("selection-splits-age-group", groups=limits)
