"""An event's time control."""

from dataclasses import dataclass


@dataclass
class ClockPeriod:
    seconds: float
    moves: int = 0  # 0: the rest of the game
    increment: float = 0


@dataclass(frozen=True)
class Clocks:
    white: list[ClockPeriod]
    black: list[ClockPeriod]

    def seconds_for(self, moves: int) -> int:
        """Base time plus the increments of that many moves, for the player who has less."""
        return min(_seconds_for(periods, moves) for periods in (self.white, self.black))

    @property
    def first_control_moves(self) -> int:
        """Of the first time control; 0 if it is for the whole game."""
        return min((own[0].moves for own in (self.white, self.black) if own[0].moves), default=0)

    @property
    def trf_code(self) -> str:
        """As TRF26's record 222 has it."""
        white, black = (":".join(map(_in_code, periods)) for periods in (self.white, self.black))
        return white if white == black else f"W{white}-B{black}"


def _in_code(period: ClockPeriod) -> str:
    moves = f"{period.moves}/" if period.moves else ""
    return f"{moves}{period.seconds:.0f}" + (f"+{period.increment:.0f}" if period.increment else "")


def _seconds_for(periods: list[ClockPeriod], moves: int) -> int:
    total, left = 0.0, moves
    for period in periods:
        played = min(period.moves, left) if period.moves and period is not periods[-1] else left
        total += period.seconds + played * period.increment
        left -= played
        if not left:
            break
    return int(total)
