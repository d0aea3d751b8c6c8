"""An event's time control."""

from dataclasses import dataclass


@dataclass
class ClockPeriod:
    """One stage of a time control, such as 90 minutes for 40 moves."""

    seconds: float
    moves: int = 0  # 0 stands for the rest of the game.
    increment: float = 0  # These seconds are added for each move.


@dataclass(frozen=True)
class Clocks:
    """A time control, as the periods on each player's clock."""

    white: list[ClockPeriod]
    black: list[ClockPeriod]

    def seconds_for(self, moves: int) -> int:
        """Returns the base time plus that many moves' increments, for the player who has less."""
        return min(_total_seconds(self.white, moves), _total_seconds(self.black, moves))

    @property
    def first_control_moves(self) -> int:
        """Returns the moves in the first time control, or 0 if it is for the whole game."""
        first_periods = (self.white[0], self.black[0])
        return min((period.moves for period in first_periods if period.moves), default=0)

    @property
    def trf_code(self) -> str:
        """Returns the time control as TRF26's record 222 has it, such as `40/6000+30:900+30`."""
        white = ":".join(map(_format_period, self.white))
        black = ":".join(map(_format_period, self.black))
        return white if white == black else f"W{white}-B{black}"


def _format_period(period: ClockPeriod) -> str:
    moves = f"{period.moves}/" if period.moves else ""
    increment = f"+{period.increment:.0f}" if period.increment else ""
    return f"{moves}{period.seconds:.0f}{increment}"


def _total_seconds(periods: list[ClockPeriod], moves: int) -> int:
    seconds = 0.0
    moves_left = moves
    for period in periods:
        lasts_to_the_end = not period.moves or period is periods[-1]
        moves_played = moves_left if lasts_to_the_end else min(period.moves, moves_left)
        seconds += period.seconds + moves_played * period.increment
        moves_left -= moves_played
        if not moves_left:
            break
    return int(seconds)
