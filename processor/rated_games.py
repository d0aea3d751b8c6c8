"""How a report remembers rated games: `ID:ID:result`, separated by spaces, White first."""

from urllib.parse import quote, unquote

from processor.tables import DRAW, LOSS, PLAYED, WIN, Status

_UNCOLOURED = "~"  # after the result, when the file did not say who had White
_SCORES = {WIN: "1", DRAW: "=", LOSS: "0"}
_PREFIXES = {PLAYED: "", Status.FORFEIT: "f", Status.NOT_RATED: "n", Status.EXCLUDED: "x"}
REMEMBERED = tuple(_PREFIXES)
_RESULTS = {
    (status, white, black): f"{prefix}{_SCORES[white]}{_SCORES[black]}"
    for status, prefix in _PREFIXES.items()
    for white in _SCORES
    for black in _SCORES
}
_MEANINGS = {written: meaning for meaning, written in _RESULTS.items()}


def written_result(status: int, white_score: int, black_score: int, coloured: int) -> str:
    return _RESULTS[Status(status), white_score, black_score] + ("" if coloured else _UNCOLOURED)


def escaped(player_id: str) -> str:
    return player_id if player_id.isalnum() else quote(player_id, safe="")


def unpack(games: str) -> list[tuple[str, str, Status, int, int, bool]]:
    """White's and Black's IDs, status, both scores, and whether the colours are known. Raises ValueError."""
    found = []
    for game in games.split():
        white, black, result = game.split(":")
        meaning = _MEANINGS.get(result.removesuffix(_UNCOLOURED))
        if meaning is None:
            raise ValueError(game)
        found.append((unquote(white), unquote(black), *meaning, not result.endswith(_UNCOLOURED)))
    return found
