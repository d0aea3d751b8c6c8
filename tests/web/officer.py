"""A rating officer at the app, who finds each button by its words."""

import re

from processor.model.months import Month
from processor.text.language import Language
from tests.support.running import read_csv
from tests.web.conftest import shot


class Officer:
    def __init__(self, page, code):
        self.page, self.code, self.say = page, code, Language(code, in_app=True)

    def words(self, key, **details):
        return self.say(key if "." in key else f"app.{key}", **details)

    def click(self, key, **details):
        words = re.compile(rf"(^|\s){re.escape(self.words(key, **details))}(\s|$)")
        self.page.locator("a, button, summary").filter(has_text=words).locator(
            "visible=true"
        ).first.click()

    def sees(self, key, **details):
        self.page.get_by_text(self.words(key, **details)).first.wait_for()

    def take_screenshot(self, name):
        shot(self.page, f"{self.code}-{name}")

    def add(self, *paths):
        self.page.set_input_files("input[name=files]", list(map(str, paths)))
        self.page.wait_for_selector(".notices")

    def publish(self, month):
        self.click("review")
        self.click("publish", month=Month.parse(month))
        self.sees("published", month=Month.parse(month))

    def listed(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=".csv").click()
        return {own["id"]: int(own["rating"]) for own in read_csv(download.value.path())}

    def create(self, address, first, opening=None):
        self.page.goto(address)
        if self.code != "en":
            self.page.get_by_role("button", name=self.words("language_name")).click()
        self.sees("welcome")
        self.take_screenshot("start")
        self.click("create")
        self.page.get_by_label(self.words("federation_name"), exact=True).fill("Moda Satranç")
        if opening:
            self.page.set_input_files("input[name=list]", opening)
        self.take_screenshot("new")
        self.page.keyboard.press("Enter")
        self.page.select_option("select[name=period]", first)
        self.take_screenshot("first-month")
        self.click("begin")
