"""What each correction changed, from the reports that it replaced."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from processor.archive.published import read_published_month
from processor.jobs.reading import open_report
from processor.model.months import Month
from processor.model.options import Options
from processor.model.report.fields import fill_blanks
from processor.model.report.public import CorrectionsTable, UncensoredMonth
from processor.report.privacy import Censor, PrivacySettings

_Player = tuple[str, str]  # type and ID


def _games(month: UncensoredMonth) -> Counter[tuple[object, ...]]:
    own = month.tables.games
    figures = (
        np.nan_to_num(values).tolist() for values in (own.score, own.change, own.opponent_rating)
    )
    return Counter(
        zip(own.type, own.id, own.event, own.opponent_id, *figures, own.status, strict=True)
    )


def _ratings(month: UncensoredMonth) -> dict[_Player, tuple[str, int]]:
    own = month.rating_list
    return dict(
        zip(
            zip(own.type, own.id, strict=True),
            zip(own.name, fill_blanks(own.rating).tolist(), strict=True),
            strict=True,
        )
    )


def build_corrections_table(
    versions: dict[Month, tuple[Path, Path]], privacy: PrivacySettings, otherwise: str
) -> CorrectionsTable:
    """`versions` are each list's report before and after. A change lasts, and so does its event."""
    rows = []
    through: dict[_Player, dict[str, None]] = defaultdict(dict)
    for period, paths in sorted(versions.items()):
        before, after = (
            Censor(read_published_month(open_report(path, Options())), privacy).censor_month()
            for path in paths
        )
        old, new = _games(before), _games(after)
        for kind, player, event, *_ in (old - new) + (new - old):
            through[str(kind), str(player)][str(event)] = None
        was, now = _ratings(before), _ratings(after)
        for key, (name, _) in (was | now).items():
            one, other = (own[key][1] if key in own else None for own in (was, now))
            if one != other:
                rows.append(
                    {
                        CorrectionsTable.period: str(period),
                        CorrectionsTable.type: key[0],
                        CorrectionsTable.id: key[1],
                        CorrectionsTable.name: name,
                        CorrectionsTable.before: one,
                        CorrectionsTable.after: other,
                        CorrectionsTable.difference: other - one if one and other else None,
                        CorrectionsTable.through: "; ".join(through[key]) or otherwise,
                    }
                )
    return CorrectionsTable.from_rows(rows)
