"""An event's standings. They have no games, but their points can check those of another file."""

from collections import Counter

from processor.loaders.cells.values import parse_half_points
from processor.loaders.collector import Collector, Ranking
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.section import Section

LAYOUT = Layout(ContentKind.NOTHING, "ranking", can_be_rating_list=True)


def claims(section: Section, context: ReaderContext) -> bool:
    """The points may have a header that we do not know, so ranks with tie-breaks count too."""
    headers = map(section.header_text, range(len(section.fields)))
    has_tie_breaks = any(
        header[-1:].isdigit() and context.vocabulary.has_meaning(header[:-1], "other_figures")
        for header in headers
    )
    return "points" in section.fields or ("rank" in section.fields and has_tie_breaks)


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    """Keeps the points of each player whose name is on one row alone, and returns False."""
    sheet = section.sheet
    names = [sheet.text(row, section.find_column("name")) for row in section.rows]
    points_column = section.find_column("points")
    totals = (parse_half_points(sheet.cell(row, points_column)) for row in section.rows)
    count_by_name = Counter(names)
    half_points_by_name = {
        name: half_points
        for name, half_points in zip(names, totals, strict=True)
        if name and half_points is not None and count_by_name[name] == 1
    }
    into.rankings.append(Ranking(sheet.source.name, half_points_by_name))
    return False
