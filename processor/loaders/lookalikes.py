"""What is recognised and not read here, so that a message can say what to send instead."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.section import ID_FIELDS, NAME_FIELDS, RATING_FIELDS, Section


@dataclass(frozen=True)
class Lookalike:
    LAYOUT: Layout
    test: Callable[[Any, ReaderContext], bool]

    def claims(self, piece: Any, context: ReaderContext) -> bool:
        return self.test(piece, context)

    def read(self, piece: Any, into: Collector, context: ReaderContext) -> bool:
        return False


def _text(seems: str, start: str) -> Lookalike:
    def begins_so(document: Document, _context: ReaderContext) -> bool:
        return document.file_format is FileFormat.TEXT and bool(re.match(start, document.text))

    return Lookalike(Layout(ContentKind.NOTHING, seems), begins_so)


def _is_teams(section: Section, context: ReaderContext) -> bool:
    known = set(section.fields)
    if "team_figure" in known and not known & {*ID_FIELDS, *RATING_FIELDS}:
        return True
    if not known & NAME_FIELDS:
        return "team" in known or not known & ID_FIELDS
    return (
        "board" in known
        and "result" not in known
        and bool(section.round_columns(context.vocabulary))
    )


EMPTY_FILE = _text("empty", r"\s*$")
XML_FILE = _text("xml", r"(?i)\s*<(\?xml|!doctype)")
# Among the events these are unpacked before any reader sees them; a list or a decisions file cannot be one.
ARCHIVE = Lookalike(
    Layout(ContentKind.NOTHING, "archive"),
    lambda document, _: document.file_format in (FileFormat.ZIP, FileFormat.MAIL),
)

# A stored format, which `archive` reads.
DECISIONS_SHEET = Lookalike(
    Layout(ContentKind.DECISIONS, "decisions", reads_trailing_lines=True),
    lambda section, _: "decision" in section.fields,
)
TEAM_TABLE = Lookalike(Layout(ContentKind.NOTHING, "teams"), _is_teams)
PLAYER_CARD = Lookalike(
    Layout(ContentKind.NOTHING, "player_card"), lambda section, _: "result" in section.fields
)
RANKING = Lookalike(
    Layout(ContentKind.NOTHING, "ranking", can_be_rating_list=True),
    lambda section, _: "points" in section.fields,
)
OTHER_TABLE = Lookalike(Layout(ContentKind.NOTHING, "unknown"), lambda _section, _: True)
