"""An event's standings. They have no games, but their points can check those of another file."""

from collections import Counter

from processor.loaders.cells.values import parse_half_points
from processor.loaders.collector import Collector, Ranking
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.section import Section

LAYOUT = Layout(ContentKind.NOTHING, "ranking", can_be_rating_list=True)


def claims(section: Section, context: ReaderContext) -> bool:
    return "points" in section.fields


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
