"""All that the censor is told of a federation."""

from dataclasses import dataclass, field

from processor.model.federation import BirthDisplay
from processor.model.report.privacy import PublicName
from processor.report.privacy.ids import IdPolicy, StandIns


@dataclass(frozen=True)
class PrivacySettings:
    """What a federation keeps private, and the words that the public sees in its place.

    A change in its `repr` makes the public files stale, so what grows each month is left out of it.
    """

    birth_display: BirthDisplay
    hidden_name: str  # This is shown for a hidden opponent.
    unnamed_event: str  # This is shown for an event that has only its file's name.
    withheld_event: str  # This is shown for an event whose name would give something away.
    # Every ID that a hidden player has had, with the names that they are known by.
    hidden_players: dict[str, tuple[str, ...]] = field(default_factory=dict)
    shown_ids: tuple[str, ...] = ()  # These are no hidden player, whatever their names.
    id_policy: IdPolicy = field(default_factory=IdPolicy)
    public_names: tuple[PublicName, ...] = ()
    # Earlier lists withhold these events' names. Games towards a first rating bring them along.
    withheld_events: tuple[str, ...] = ()
    national_ids: frozenset[str] = field(default=frozenset(), repr=False)
    stand_ins: StandIns = field(default_factory=StandIns, repr=False)
