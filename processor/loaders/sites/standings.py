"""Reads a site's standings, and checks the event's games against them."""

from collections import Counter

from processor.loaders.joining.people import Entrant, match_entrants
from processor.loaders.sites.ballot import Standings, Statement
from processor.loaders.sites.finder import Site
from processor.loaders.sites.grouping import ViewGroup
from processor.model.codes import SCORINGS, Scoring


def read_standings(site: Site, group: ViewGroup) -> Standings:
    """Returns the half points in the latest ranking, which is the one with the most points."""
    files = group.files
    rankings = [ranking.half_points_by_name for ranking in site.rankings if ranking.file in files]
    latest = max(rankings, key=lambda ranking: sum(ranking.values()), default={})
    entrants = [Entrant([], name, id="", start_number=0, rating=0) for name in latest]
    matches = match_entrants(group.players, entrants)
    return {player: latest[entrant.name] for entrant, player in matches.items()}


def find_wrong_totals(standings: Standings, games: list[Statement]) -> list[str]:
    """Returns the players whose points the games do not give, under the scoring that fits best.

    Standings that were right after an earlier round are only out of date.
    """
    rounds = {game.meeting.round for game in games}
    numbered_rounds = sorted(filter(str.isdecimal, rounds), key=int)
    wrong_names = _compare(standings, games, rounds)
    for count in range(1, len(numbered_rounds) if wrong_names else 0):
        if not _compare(standings, games, set(numbered_rounds[:count])):
            return []
    return wrong_names


def _compare(standings: Standings, games: list[Statement], rounds: set[str]) -> list[str]:
    results = [
        game.score_by_player
        for _, meeting, game in games
        if game.has_result and meeting.round in rounds
    ]
    game_counts = Counter(player for result in results for player in result)

    def find_wrong_names(scoring: Scoring) -> list[str]:
        surplus_by_player = Counter(standings)
        for result in results:
            surplus_by_player.subtract({player: scoring[score] for player, score in result.items()})
        return [
            player.name
            for player, surplus in surplus_by_player.items()
            # Whoever missed a round may have had points for a bye.
            if player and player in standings
            if surplus < 0 or (surplus > 0 and game_counts[player] >= len(rounds))
        ]

    return min(map(find_wrong_names, SCORINGS), key=len)
