"""Lists the teams of an event's report for FIDE, and checks that they fit its games."""

from collections import defaultdict
from statistics import fmean

from processor.model.inputs import Entries
from processor.model.problems import Problems
from processor.model.report.trf import TrfPlayer, TrfTeam
from processor.model.report.trf_extras import TrfExtras
from processor.model.resolved import Event
from processor.text.names.folding import folded_words, vocabulary_words


def list_teams(extras: TrfExtras, entries: Entries, numbers: list[int]) -> list[TrfTeam]:
    """`numbers` has each entry's starting rank. Board pairings have many entries for a player."""
    boards_by_team: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, teams, board in zip(numbers, entries.teams, entries.board.tolist(), strict=True):
        for team in teams.splitlines():
            boards_by_team[team][number].append(board)
    names = dict.fromkeys([*extras.teams, *boards_by_team])
    return [
        TrfTeam(name, _in_order_of_boards(boards_by_team[name]))
        for name in names
        if name in boards_by_team
    ]


def _in_order_of_boards(boards_by_number: dict[int, list[int]]) -> list[int]:
    return sorted(boards_by_number, key=lambda number: (fmean(boards_by_number[number]), number))


def check_teams(
    event: Event,
    extras: TrfExtras,
    teams: list[TrfTeam],
    players: list[TrfPlayer],
    problems: Problems,
) -> None:
    if teams:
        _check_members(event, teams, players, problems)
    elif extras.is_team_event:
        problems.error("trf-no-teams", event.location)
    elif not extras.source.file and vocabulary_words("team_events") & set(folded_words(event.name)):
        problems.warn("trf-maybe-teams", event.location)


def _check_members(
    event: Event, teams: list[TrfTeam], players: list[TrfPlayer], problems: Problems
) -> None:
    """Checks that whoever has played has one team, and has met nobody else of that team."""
    teams_by_number: dict[int, list[str]] = defaultdict(list)
    for team in teams:
        for number in team.numbers:
            teams_by_number[number].append(team.name)
    names_by_number = {player.number: player.person.name for player in players}
    teamless_players = []
    players_of_two_teams = []
    games_within_a_team = []
    for player in players:
        name = player.person.name
        own_teams = teams_by_number[player.number]
        opponents = [game.opponent for game in player.games if game.opponent]
        if len(own_teams) > 1:
            players_of_two_teams.append(f"{name} ({', '.join(own_teams)})")
        elif own_teams:
            games_within_a_team += [
                f"{name} - {names_by_number[opponent]}"
                for opponent in opponents
                if opponent > player.number and teams_by_number[opponent] == own_teams
            ]
        elif opponents:
            teamless_players.append(name)
    if teamless_players:
        problems.error("trf-no-team", event.location, names=teamless_players)
    if games_within_a_team:
        problems.error("trf-same-team", event.location, names=games_within_a_team)
    if players_of_two_teams:
        problems.warn("trf-two-teams", event.location, names=players_of_two_teams)
