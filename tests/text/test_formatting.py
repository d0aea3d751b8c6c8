"""Plurals, months, numbers and the order of names follow the language, even one that we lack."""

from datetime import date

import numpy as np
import pytest

from processor.model.months import Month
from processor.text import language
from processor.text.language import Alphabet, Language
from processor.text.names.collation import alphabetical_ranks

RUSSIAN_TEXTS = {
    "games": "{count:# партия|# партии|# партий}",
    "format.month": "LLLL y",
}


@pytest.fixture
def russian(monkeypatch):
    monkeypatch.setattr(language, "language_texts", lambda code: RUSSIAN_TEXTS)
    return Language("ru")


def sort_names(names, alphabet):
    ranks = alphabetical_ranks(np.array(names, object), np.arange(len(names)), alphabet)
    return [names[row] for row in np.argsort(ranks)]


@pytest.mark.parametrize(
    "expected", ["0 партий", "1 партия", "2 партии", "5 партий", "11 партий", "21 партия"]
)
def test_russian_has_three_plural_forms(russian, expected):
    count = int(expected.split()[0])
    assert russian("games", count=count) == expected


def test_a_new_language_needs_no_month_names(russian):
    assert russian.format_month(Month.parse("2026-03")) == "март 2026"


@pytest.mark.parametrize(
    ("number", "options", "english", "turkish"),
    [
        (4.5, {}, "4.5", "4,5"),
        (12345, {}, "12345", "12345"),
        (2.8, {"hundredths": True, "signed": True}, "+2.80", "+2,80"),
        (-7, {"signed": True}, "-7", "-7"),
        (-0.0, {"hundredths": True, "signed": True}, "0.00", "0,00"),
    ],
)
def test_numbers_take_the_languages_decimal_mark(number, options, english, turkish):
    assert Language("en").format_number(number, **options) == english
    assert Language("tr").format_number(number, **options) == turkish


def test_dates_take_the_languages_format():
    assert Language("en").format_value(date(2026, 3, 4)) == "2026-03-04"
    assert Language("tr").format_value(date(2026, 3, 4)) == "04.03.2026"


@pytest.mark.parametrize(
    ("code", "in_order"),
    [
        ("en", ["Çağ", "Can", "Ibsen", "İnan", "Irmak", "Łuk", "Lund", "Öz", "Ozan"]),
        ("tr", ["Can", "Çağ", "Ibsen", "Irmak", "İnan", "Łuk", "Lund", "Ozan", "Öz"]),
    ],
)
def test_names_sort_by_the_languages_alphabet(code, in_order):
    assert sort_names(in_order[::-1], Language(code).alphabet) == in_order


def test_an_alphabet_may_put_its_own_letters_last():
    small_letters = "abcdefghijklmnopqrstuvwxyzåäö"
    swedish = Alphabet(small_letters, small_letters.upper())
    in_order = ["Berg, Eva", "Berg Ek, Ada", "Zorn", "Åberg", "Öberg"]
    assert sort_names(in_order[::-1], swedish) == in_order
