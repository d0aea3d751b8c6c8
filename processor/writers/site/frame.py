"""Writes the site's fixed files: its page, styles, scripts and logo, and the plain lists.

A plain list is a page without scripts, for a browser that cannot run ours.
"""

import html
from pathlib import Path

import jinja2
import numpy as np

from processor.model.report.public import CensoredMonth, Letterhead, PublicList
from processor.text.language import Language
from processor.writers.site.bundles import ASSETS_FOLDER, BUNDLE_NAMES, bundle_text
from processor.writers.site.data import format_rows
from processor.writers.site.lists import split_by_type


class Frame:
    """Each `write` method returns the paths that it wrote."""

    def __init__(
        self, latest: CensoredMonth, letterhead: Letterhead, site_folder: Path, say: Language
    ) -> None:
        self._latest = latest
        self._lists_by_type = split_by_type(latest.month.rating_list)
        self._plain_columns = [PublicList.rank, PublicList.name, PublicList.rating]
        if any(latest.month.rating_list.club):
            self._plain_columns.append(PublicList.club)
        self._name = letterhead.name or say("site.default_name")
        self._logo = letterhead.logo
        self._folder = site_folder
        self._say = say

    def write_assets(self) -> list[Path]:
        paths = [self._folder / name for name in BUNDLE_NAMES]
        for path in paths:
            path.write_text(bundle_text(path.name), encoding="utf-8-sig")
        if self._logo:
            logo_path = self._folder / self._logo_name
            logo_path.write_bytes(self._logo)
            paths.append(logo_path)
        return paths

    def write_plain_lists(self) -> list[Path]:
        say = self._say
        month_title = say("site.list_of", month=say.format_month(self._latest.month.period))
        return [
            self._write_template(
                "plain_list.html",
                _plain_list_name(rating_type),
                title=f"{month_title} · {say(f'type.{rating_type}')}",
                is_revised=self._latest.is_revised,
                headers=[*(say(f"column.{column.heading}") for column in self._plain_columns), ""],
                rows=self._plain_rows(rating_list),
            )
            for rating_type, rating_list in self._lists_by_type.items()
        ]

    def write_page(self, edition: int) -> list[Path]:
        plain_lists = [
            (_plain_list_name(rating_type), self._say(f"type.{rating_type}"))
            for rating_type in self._lists_by_type
        ]
        blanks = {"edition": edition, "logo": self._logo_name, "plain_lists": plain_lists}
        return [self._write_template("index.html", "index.html", **blanks)]

    @property
    def _logo_name(self) -> str:
        return "logo.png" if self._logo else ""

    def _plain_rows(self, rating_list: PublicList) -> str:
        """Returns the rows as markup, without the end tags that HTML lets a long table save."""
        rows = format_rows(rating_list, self._plain_columns, self._say)
        marks = np.where(rating_list.inactive, self._say("site.inactive"), "").tolist()
        return "\n".join(
            "<tr><td>" + "<td>".join(map(html.escape, (*row, mark)))
            for row, mark in zip(rows, marks, strict=True)
        )

    def _write_template(self, template_name: str, file_name: str, **blanks: object) -> Path:
        template_text = (ASSETS_FOLDER / template_name).read_text(encoding="utf-8")
        template = jinja2.Template(template_text, autoescape=True)
        page = template.render(name=self._name, say=self._say, **blanks)
        path = self._folder / file_name
        path.write_text(page, encoding="utf-8", errors="replace")
        return path


def _plain_list_name(rating_type: str) -> str:
    return f"list-{rating_type}.html"
