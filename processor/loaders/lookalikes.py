"""Recognises what is not read here, so that a message can say what to send instead."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from processor.loaders.collector import Collector
from processor.loaders.containers.decoding import decode_preview
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.sources import SNIFF_BYTES, Source
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.hidden_games import has_hidden_games
from processor.loaders.tables.section import ID_FIELDS, NAME_FIELDS, RATING_FIELDS, Section
from processor.resources import setting

# This matches a result, a line with two tabs, bars or semicolons, or cells with bare commas.
_SIGN_OF_TABLE = re.compile(r"\b[01] ?[-–:] ?[01]\b|½|1/2|[\t|;][^\t|;\n]*[\t|;]|,[^\s,][^,\n]*,")


@dataclass(frozen=True)
class Lookalike:
    """A reader that claims whatever `matches` accepts, and reads nothing from it."""

    LAYOUT: Layout
    matches: Callable[[Any, ReaderContext], bool]

    def claims(self, content: Any, context: ReaderContext) -> bool:
        return self.matches(content, context)

    def read(self, content: Any, collector: Collector, context: ReaderContext) -> bool:
        return False


def _text_lookalike(description_key: str, start_pattern: str) -> Lookalike:
    """Returns a lookalike that claims any text file that starts with the pattern."""

    def starts_with_pattern(document: Document, _context: ReaderContext) -> bool:
        is_text = document.file_format is FileFormat.TEXT
        return is_text and bool(re.match(start_pattern, document.text))

    return Lookalike(Layout(ContentKind.NOTHING, description_key), starts_with_pattern)


def is_prose(source: Source) -> bool:
    """Says whether a text is a letter or the like: it has few figures, no result and no columns."""
    text = decode_preview(source.read(SNIFF_BYTES))
    figure_count = sum(map(str.isdigit, text))
    has_few_figures = 100 * figure_count <= setting("companions", "note_percent") * len(text)
    return has_few_figures and not _SIGN_OF_TABLE.search(text)


def _is_team_table(section: Section, context: ReaderContext) -> bool:
    fields = set(section.fields)
    if "team_figure" in fields and fields.isdisjoint(ID_FIELDS | RATING_FIELDS):
        return True
    if fields.isdisjoint(NAME_FIELDS):
        return "team" in fields or fields.isdisjoint(ID_FIELDS)
    return (
        "board" in fields
        and "result" not in fields
        and bool(section.round_columns(context.vocabulary))
    )


def _is_player_card(section: Section, context: ReaderContext) -> bool:
    """A crosstable or a ranking may have a column `Res.` too, for a tie-break."""
    has_results = "result" in section.fields and "rank" not in section.fields
    return has_results and not section.round_columns(context.vocabulary)


EMPTY_FILE = _text_lookalike("empty", r"\s*$")
XML_FILE = _text_lookalike("xml", r"(?i)\s*<(\?xml|!doctype)")
# An archive among the events is unpacked before any reader sees it. A list or a decisions file
# cannot be an archive.
ARCHIVE = Lookalike(
    Layout(ContentKind.NOTHING, "archive"),
    lambda document, _context: document.file_format in (FileFormat.ZIP, FileFormat.MAIL),
)

# This is a stored format, which the `archive` package reads.
DECISIONS_SHEET = Lookalike(
    Layout(ContentKind.DECISIONS, "decisions", reads_trailing_lines=True),
    lambda section, _context: "decision" in section.fields,
)
TEAM_TABLE = Lookalike(Layout(ContentKind.NOTHING, "teams"), _is_team_table)
PLAYER_CARD = Lookalike(Layout(ContentKind.NOTHING, "player_card"), _is_player_card)
UNREAD_CROSSTABLE = Lookalike(
    Layout(ContentKind.NOTHING, "unread_crosstable", can_be_rating_list=True),
    lambda section, _context: has_hidden_games(section),
)
OTHER_TABLE = Lookalike(Layout(ContentKind.NOTHING, "unknown"), lambda _section, _context: True)
