"""Invents a list, and a month without IDs, in which names are miswritten and people look alike.

The shares below are assumptions. None was taken from real files.
"""

import random
from dataclasses import dataclass, replace
from itertools import accumulate

import pandas as pd

SURNAMES = 20_000  # The commonest is 1 in 100; the nth is as common as 1 / (n + 12).
GIVEN_NAMES = 1500  # The commonest is 1 in 60.
RANK_OFFSET = 12
MIDDLE_NAME_SHARE = 0.2
SIBLING_SHARE = 0.2  # They have another player's surname.
TWIN_SHARE = 0.1  # of the siblings, who then have the same year of birth
RHYMING_SHARE = 0.05  # of the siblings, whose given names are one letter apart
NEWCOMER_SHARE = 0.15  # of the rows
RATED_NEWCOMER_SHARE = 0.5  # They come with a rating, in a file that prints ours.
MISWRITTEN_SHARE = 0.1  # of the listed players' rows
CUT_LENGTH = 16
FOREIGN_RATING_SPREAD = 250
EVENT_SIZE = 20
MOST_ROWS = 3000
# Each event prints one of these as its ratings, and half of the events have years of birth.
RATING_COLUMNS = ("ours", "ours", "foreign", "zero", "none")


@dataclass(frozen=True)
class InventedPerson:
    surname: str
    given: str
    birth_year: int
    rating: int
    id: str = ""  # A newcomer has none.

    @property
    def name(self):
        return f"{self.surname}, {self.given}"


@dataclass(frozen=True)
class GeneratedMonth:
    rating_list: pd.DataFrame
    events: list[pd.DataFrame]
    true_id_by_name: dict[str, str]


class Inventor:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.surnames = [self.word(3, 4) for _ in range(SURNAMES)]
        self.given_names = [self.word(2, 3) for _ in range(GIVEN_NAMES)]
        self.weights = list(accumulate(1 / (rank + RANK_OFFSET) for rank in range(SURNAMES)))

    def happens(self, share):
        return self.random.random() < share

    def word(self, fewest_syllables, most_syllables):
        pick = self.random.choice
        count = self.random.randint(fewest_syllables, most_syllables)
        return "".join(pick("bdfhklmnprstvz") + pick("aeiou") for _ in range(count)).title()

    def draw(self, words):
        return self.random.choices(words, cum_weights=self.weights[: len(words)])[0]

    def with_typo(self, word):
        at = self.random.randrange(1, len(word))
        letter = self.random.choice(["", *"abdeiklmnorstu"])
        return word[:at] + letter + word[at + 1 :]

    def person(self, others):
        given = self.draw(self.given_names)
        if self.happens(MIDDLE_NAME_SHARE):
            given += " " + self.draw(self.given_names)
        birth_year = 2018 - min(int(self.random.expovariate(1 / 15)), 75)
        rating = self.random.randint(1400, 2200)
        person = InventedPerson(self.draw(self.surnames), given, birth_year, rating)
        if others and self.happens(SIBLING_SHARE):
            sibling = self.random.choice(others)
            person = replace(person, surname=sibling.surname)
            if self.happens(TWIN_SHARE):
                person = replace(person, birth_year=sibling.birth_year)
            if self.happens(RHYMING_SHARE):
                person = replace(person, given=self.with_typo(sibling.given))
        return person

    def written_name(self, person):
        if not person.id or not self.happens(MISWRITTEN_SHARE):
            return person.name
        return self.random.choice(
            [
                f"{self.with_typo(person.surname)}, {person.given}",
                f"{person.surname}, {self.with_typo(person.given)}",
                f"{person.surname}, {person.given[0]}.",
                f"{person.surname}, {person.given.split()[0]}",
                person.name[:CUT_LENGTH].strip(),
            ]
        )

    def printed_rating(self, person, column):
        if column == "foreign":
            return round(self.random.gauss(person.rating, FOREIGN_RATING_SPREAD))
        if column == "none":
            return ""
        is_rated = person.id or self.happens(RATED_NEWCOMER_SHARE)
        return person.rating if column == "ours" and is_rated else 0

    def event(self, title, people_by_name):
        column = self.random.choice(RATING_COLUMNS)
        has_years = self.happens(0.5)
        sides = [
            (name, self.printed_rating(person, column), person.birth_year if has_years else "")
            for name, person in people_by_name
        ]
        games = [(*white, *black) for white, black in zip(sides[::2], sides[1::2], strict=False)]
        details = ("", "_rating", "_birth_year")
        headers = [side + detail for side in ("white", "black") for detail in details]
        return pd.DataFrame(games, columns=headers).assign(event=title, round=1, result="1-0")


def generate_month(list_size, seed):
    inventor = Inventor(seed)
    listed = []
    for number in range(list_size):
        listed.append(replace(inventor.person(listed), id=str(number + 1)))
    people = [
        inventor.person(listed) if inventor.happens(NEWCOMER_SHARE) else person
        for person in inventor.random.sample(listed, min(list_size, MOST_ROWS))
    ]
    # Each written name occurs once, so that a question shows whom it is about.
    person_by_name = {inventor.written_name(person): person for person in people}
    rows = list(person_by_name.items())
    events = [
        inventor.event(f"Event {start}", rows[start : start + EVENT_SIZE])
        for start in range(0, len(rows) - 1, EVENT_SIZE)
    ]
    rating_list = pd.DataFrame(
        [(person.id, person.name, person.birth_year, person.rating) for person in listed],
        columns=["id", "name", "birth_year", "rating"],
    )
    true_id_by_name = {name: person.id for name, person in rows}
    return GeneratedMonth(rating_list, events, true_id_by_name)
