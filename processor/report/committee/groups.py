"""Divides people by age group, by sex and by club."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from processor.model.arrays import NO_ROW, Array, map_distinct
from processor.model.committee.document import Label
from processor.model.committee.history import People
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.report.privacy.censor import age_groups
from processor.resources import load_config
from processor.text.language import Alphabet
from processor.text.names.collation import alphabetical_ranks


class Group(NamedTuple):
    key: str  # Examples are `age:U12`, `sex:F` and `club:Moda`. Everyone's is blank.
    label: Label


class Division(NamedTuple):
    """Groups that do not overlap."""

    groups: list[Group]
    group_by_person: Array  # This is NO_ROW for someone who is in none of them.


def _age_group_names() -> tuple[list[str], str, list[str]]:
    """Returns the juniors' groups, the one between, and the seniors', youngest first."""
    settings = load_config("settings.toml")["ready_lists"]
    juniors = sorted(settings["junior_ages"])
    seniors = sorted(settings["senior_ages"])
    between = f"{juniors[-1] + 1}–{seniors[0] - 1}"
    return [f"U{age}" for age in juniors], between, [f"{age}+" for age in seniors]


def name_age_groups(birth_years: Array, period: Month) -> Array:
    """Returns the lists' age groups, and a name for the adults whom those leave out."""
    names = age_groups(birth_years, period)
    _, between, _ = _age_group_names()
    return np.where((names == "") & (birth_years > 0), between, names)


def everyone(people: People) -> Division:
    return Division([Group("", phrase("committee.everyone"))], np.zeros(len(people), int))


def divide(people: People, is_present: Array, alphabet: Alphabet) -> Iterator[Division]:
    """Yields the divisions by age, sex and club, with the groups of those who are present."""
    juniors, between, seniors = _age_group_names()
    clubs = np.array(sorted(set(people.club[is_present]) - {""}), object)
    clubs = clubs[np.argsort(alphabetical_ranks(clubs, np.arange(len(clubs)), alphabet))]
    labels_by_kind: dict[str, dict[str, Label]] = {
        "age": {name: name for name in (*juniors, between, *seniors)},
        "sex": {sex: phrase(f"committee.sex_{sex}") for sex in "FM"},
        "club": {club: club for club in clubs},
    }
    values_by_kind = {"age": people.age_group, "sex": people.sex, "club": people.club}
    for kind, labels in labels_by_kind.items():
        values = values_by_kind[kind]
        present_values = set(values[is_present])
        names = [name for name in labels if name in present_values]
        groups = [Group(f"{kind}:{name}", labels[name]) for name in names]
        yield Division(groups, _find_groups(values, names))


def _find_groups(values: Array, names: list[str]) -> Array:
    positions = {name: position for position, name in enumerate(names)}
    return map_distinct(values, lambda value: positions.get(value, NO_ROW), int)


def only_group(divisions: list[Division], key: str) -> Division | None:
    """Returns the division that has this one group alone, or None if nobody is in it."""
    for groups, group_by_person in divisions:
        for position, group in enumerate(groups):
            if group.key == key:
                return Division([group], np.where(group_by_person == position, 0, NO_ROW))
    return None
