"""A small event that comes again with one player mended has too few games in common to be noticed."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import permutations

from processor.model.arrays import Array
from processor.resolve.repeats.overlap import Overlap, find_overlap
from processor.resolve.repeats.screening import RepeatCandidate
from processor.resolve.repeats.submissions import Submissions, SubmittedGame
from processor.resolve.repeats.verdicts import RepeatOdds, RepeatVerdict
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric


def find_corrected_copies(
    sendings: Submissions, rank: Array, judged: Collection[tuple[int, int]]
) -> Iterator[RepeatOdds]:
    """`rank` says which of two sendings is the first. `judged` are the pairs that are in question already."""
    namesakes = defaultdict(list)
    for number, sending in enumerate(sendings.all):
        is_small = 0 < sendings.game_counts[number] <= setting("repeats", "small_event_games")
        if sending.name and sending.start and is_small:
            namesakes[fold_alphanumeric(sending.name), sending.start, sending.type].append(number)
    for numbers in namesakes.values():
        if len(numbers) < 2 or min(numbers) >= sendings.this_month_count:
            continue
        games = {number: sendings.games_of(number) for number in numbers}
        for new, old in permutations(numbers, 2):
            if new >= sendings.this_month_count or rank[old] > rank[new] or (new, old) in judged:
                continue
            if overlap := _with_one_player_changed(games[new], games[old]):
                yield RepeatOdds(
                    new, old, overlap, RepeatCandidate(old, 1, 0, 1), 0, 0, RepeatVerdict.ASK
                )


def _with_one_player_changed(new: list[SubmittedGame], old: list[SubmittedGame]) -> Overlap | None:
    """Returns None unless putting one player in another's place makes the pairings the same."""
    ours, theirs = ({player for game in games for player in game.players} for games in (new, old))
    if len(new) != len(old) or len(ours - theirs) != 1 or len(theirs - ours) != 1:
        return None
    (come,) = ours - theirs
    (gone,) = theirs - ours
    put_back = {_with_player(game, come, gone): game for game in new}
    lined_up = find_overlap(list(put_back), old)
    agreeing = len(lined_up.shared_games) - len(lined_up.changed_results)
    if not lined_up.one_contains_other or lined_up.rounds_differ or 2 * agreeing <= len(new):
        return None
    pairs = [(put_back[game], before) for game, before in lined_up.shared_games]
    twins = [(game, before) for game, before in pairs if come not in game.players]
    mended = [(game, before) for game, before in pairs if come in game.players]
    return Overlap(new, old, twins, lined_up.evidence, mended)


def _with_player(game: SubmittedGame, come: int, gone: int) -> SubmittedGame:
    sides = [(game.low_player, game.low_score), (game.high_player, game.high_score)]
    low, high = sorted((gone if player == come else player, score) for player, score in sides)
    white = gone if game.white == come else game.white
    return game._replace(
        low_player=low[0], low_score=low[1], high_player=high[0], high_score=high[1], white=white
    )
