"""A rating officer at the app, who finds each button by its words."""

import re

from processor.model.months import Month
from processor.text.language import Language
from tests.support.running import read_csv
from tests.web.conftest import check_layout, ratings_in


class Officer:
    """Works a browser page in one language. Texts are named by their keys in the language files."""

    def __init__(self, page, language_code):
        self.page = page
        self.language_code = language_code
        self.say = Language(language_code, in_app=True)

    def words(self, key, **details):
        """Returns the text for a key. A key without a section is looked up under `app`."""
        return self.say(key if "." in key else f"app.{key}", **details)

    def click(self, key, **details):
        """Clicks the first visible link, button or summary that has the text as whole words."""
        whole_words = re.compile(rf"(^|\s){re.escape(self.words(key, **details))}(\s|$)")
        controls = self.page.locator("a, button, summary").filter(has_text=whole_words)
        controls.locator("visible=true").first.click()

    def sees(self, key, **details):
        """Waits until the page shows the text."""
        self.page.get_by_text(self.words(key, **details)).first.wait_for()

    def check_layout(self, name):
        check_layout(self.page, f"{self.language_code}-{name}")

    def add(self, *paths):
        """Uploads files to the month that is shown."""
        self.page.set_input_files("input[name=files]", list(map(str, paths)))
        self.page.wait_for_selector(".notices")

    def publish(self, month):
        self.click("review")
        self.click("publish", month=Month.parse(month))
        self.sees("published", month=Month.parse(month))

    def download_ratings(self):
        """Downloads the CSV list that the page offers, and returns its ratings by player ID."""
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=".csv").click()
        return ratings_in(read_csv(download.value.path()))

    def open_app(self, address):
        """Opens the app's first page, and switches it to the officer's language."""
        self.page.goto(address)
        if self.language_code != "en":
            self.page.get_by_role("button", name=self.words("language_name")).click()

    def create_federation(self, address, first_month, opening_list=None):
        self.open_app(address)
        self.sees("welcome")
        self.check_layout("start")
        self.click("create")
        self.page.get_by_label(self.words("federation_name"), exact=True).fill("Moda Satranç")
        if opening_list:
            self.page.set_input_files("input[name=list]", opening_list)
        self.check_layout("new")
        self.page.keyboard.press("Enter")
        self.page.select_option("select[name=period]", first_month)
        self.check_layout("first-month")
        self.click("begin")
