"""The officer's calculator, in the app."""

import html
import io

from tests.support import slow
from tests.support.running import write_file
from tests.web.conftest import check_layout, running_app
from tests.web.site_client import new_app

K_OF_32 = """format = 2
    name = "Okul ligi"
    [[k]]
    from = 2020-01-01
    steps = [{ k = 32 }]"""
ONE_WIN = {"type": "standard", "rating": "1800", "opponent": "1800", "result": "win"}


@slow.browser_details
def test_a_rules_file_is_kept_until_other_rules_are_chosen(page):
    def calculate(expected_text):
        with page.expect_navigation():
            page.get_by_role("button", name="Calculate").click()
        assert expected_text in page.inner_text("main")

    with running_app() as address:
        page.goto(address)
        page.get_by_role("link", name="Calculators").first.click()
        page.get_by_label("The player's rating").fill("1800")
        page.locator("input[name=opponent]").first.fill("1800")
        page.set_input_files("input[name=rules_file]", write_file("okul.toml", K_OF_32))
        calculate("Give at least one game")

        page.locator("select[name=result]").first.select_option("win")
        calculate("1816 (1800 +16)")
        page.locator("select[name=result]").first.select_option("loss")
        calculate("1784 (1800 -16)")
        check_layout(page, "calculator-with-rules")

        page.select_option("select[name=rules]", label="FIDE's")
        calculate("1790 (1800 -10)")
        page.select_option("select[name=rules]", label="okul.toml")
        calculate("1784 (1800 -16)")

        other_file = write_file("lig.toml", K_OF_32.replace("32", "24"))
        page.set_input_files("input[name=rules_file]", other_file)
        calculate("1788 (1800 -12)")
        calculate("1788 (1800 -12)")


def post_form(**fields):
    response = new_app().test_client().post("/calculator/change", data=ONE_WIN | fields)
    return html.unescape(response.text)


def test_a_faulty_rules_file_is_refused_and_not_kept():
    text = post_form(rules_file=(io.BytesIO(b"format = 9"), "okul.toml"))
    assert "format" in text
    assert "New rating" not in text
    assert "rules_text" not in text


def test_a_typed_k_is_not_called_a_guess():
    assert "This K, or the next, rests on a guess" in post_form()

    text = post_form(k="15")
    assert "1808 (1800 +8)" in text
    assert "guess" not in text
    assert "The new list's K assumes the total games" in text
    assert "assumes" not in post_form(k="15", total_games="50", peak="1800", birth_year="1980")
