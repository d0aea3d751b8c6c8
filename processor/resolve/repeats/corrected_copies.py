"""Finds small events that come again with one player put in another's place.

Two such copies have too few games in common to be noticed by their results, so small events of one
name, date and type are compared directly.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import permutations

from processor.model.arrays import Array
from processor.resolve.repeats.overlap import Overlap, find_overlap
from processor.resolve.repeats.screening import RepeatCandidate
from processor.resolve.repeats.submissions import Submissions, SubmittedGame
from processor.resolve.repeats.verdicts import RepeatOdds, RepeatVerdict
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric


def find_corrected_copies(
    submissions: Submissions, ranks: Array, pairs_in_question: Collection[tuple[int, int]]
) -> Iterator[RepeatOdds]:
    """Yields a repeat to ask about for each such pair that is not in question already.

    Of two submissions, the one with the lower rank is the first.
    """
    for namesakes in _group_small_namesakes(submissions):
        if len(namesakes) < 2 or min(namesakes) >= submissions.this_month_count:
            continue
        games_by_submission = {index: submissions.games_of(index) for index in namesakes}
        for new_index, old_index in permutations(namesakes, 2):
            if new_index >= submissions.this_month_count or ranks[old_index] > ranks[new_index]:
                continue
            if (new_index, old_index) in pairs_in_question:
                continue
            overlap = _find_overlap_with_one_player_swapped(
                games_by_submission[new_index], games_by_submission[old_index]
            )
            if overlap:
                candidate = RepeatCandidate(
                    old_index, rival_count=1, new_rival_count=0, lookalike_count=1
                )
                yield RepeatOdds(
                    new_index,
                    old_index,
                    overlap,
                    candidate,
                    label_evidence=0,
                    log_odds=0,
                    verdict=RepeatVerdict.ASK,
                )


def _group_small_namesakes(submissions: Submissions) -> Iterable[list[int]]:
    """Groups the indexes of the small submissions by name, start and rating type."""
    indexes_by_labels = defaultdict(list)
    for index, submission in enumerate(submissions.all):
        is_small = 0 < submissions.game_counts[index] <= setting("repeats", "small_event_games")
        if submission.name and submission.start and is_small:
            labels = (fold_alphanumeric(submission.name), submission.start, submission.type)
            indexes_by_labels[labels].append(index)
    return indexes_by_labels.values()


def _find_overlap_with_one_player_swapped(
    new_games: list[SubmittedGame], old_games: list[SubmittedGame]
) -> Overlap | None:
    """Returns None unless putting one player in another's place makes the pairings the same."""
    new_players = {player for game in new_games for player in game.players}
    old_players = {player for game in old_games for player in game.players}
    added_players = new_players - old_players
    removed_players = old_players - new_players
    if len(new_games) != len(old_games) or len(added_players) != 1 or len(removed_players) != 1:
        return None
    added_player = added_players.pop()
    removed_player = removed_players.pop()

    # With the removed player put back, the games must line up, and most of the results must agree.
    games_by_reverted_game = {
        _replace_player(game, added_player, removed_player): game for game in new_games
    }
    overlap = find_overlap(list(games_by_reverted_game), old_games)
    agreeing_count = len(overlap.shared_games) - len(overlap.changed_results)
    most_results_agree = 2 * agreeing_count > len(new_games)
    if not overlap.one_contains_other or overlap.rounds_differ or not most_results_agree:
        return None

    shared_games = []
    swapped_player_games = []
    for reverted_game, old in overlap.shared_games:
        new = games_by_reverted_game[reverted_game]
        if added_player in new.players:
            swapped_player_games.append((new, old))
        else:
            shared_games.append((new, old))
    return Overlap(new_games, old_games, shared_games, overlap.evidence, swapped_player_games)


def _replace_player(game: SubmittedGame, player: int, substitute: int) -> SubmittedGame:
    """Returns the game with `substitute` in the place of `player`, and its sides in order again."""

    def swap(number: int) -> int:
        return substitute if number == player else number

    sides = [(swap(game.low_player), game.low_score), (swap(game.high_player), game.high_score)]
    low_player, low_score = min(sides)
    high_player, high_score = max(sides)
    return game._replace(
        low_player=low_player,
        low_score=low_score,
        high_player=high_player,
        high_score=high_score,
        white=swap(game.white),
    )
