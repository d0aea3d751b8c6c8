"""A view's games in terms of people, so that they can be compared with another view's."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from processor.loaders.joining.draft import EventsDraft
from processor.loaders.joining.people import Entrant
from processor.model.arrays import NO_ROW
from processor.model.codes import GameStatus
from processor.model.inputs import Pairings


@dataclass(frozen=True, eq=False)
class ViewGame:
    """A game or bye as one view has it. Its players are the first view's, where they are known."""

    row: int
    white: Entrant
    black: Entrant | None
    round: str
    # These are all the ways to read its date.
    possible_dates: set[date]
    status: int
    score_by_player: dict[Entrant | None, int]

    @property
    def players(self) -> frozenset[Entrant | None]:
        return frozenset((self.white, self.black))

    @property
    def is_bye(self) -> bool:
        return self.black is None

    @property
    def has_result(self) -> bool:
        """Says whether it is a game that was played or forfeited."""
        return not self.is_bye and self.status != GameStatus.UNFINISHED

    @property
    def label(self) -> str:
        return " - ".join(player.name for player in (self.white, self.black) if player)


def read_view_games(
    draft: EventsDraft, rows: Iterable[int], player_by_entry: dict[int, Entrant]
) -> list[ViewGame]:
    pairings = draft.pairings
    games = []
    for row in rows:
        white_entry = pairings[Pairings.white][row]
        if white_entry == NO_ROW:
            continue
        white = player_by_entry[white_entry]
        black = player_by_entry.get(pairings[Pairings.black][row])
        game = ViewGame(
            row=row,
            white=white,
            black=black,
            round=pairings[Pairings.round][row],
            possible_dates=_possible_dates(draft, pairings[Pairings.written_date][row]),
            status=pairings[Pairings.status][row],
            score_by_player={
                white: pairings[Pairings.white_score][row],
                black: pairings[Pairings.black_score][row],
            },
        )
        games.append(game)
    return games


def _possible_dates(draft: EventsDraft, date_index: int) -> set[date]:
    if date_index == NO_ROW:
        return set()
    return set(draft.original.dates[date_index].dates_by_order.values())
