"""Suggests an answer, but only of a kind that is right at least 19 times in 20.

tests/benchmarks/who_is_who.py measures the kinds, and docs/matching.md has the figures.
"""

from collections import Counter
from functools import cached_property

from processor.model.decisions import DecisionKind, Suggestion
from processor.model.inputs import Players
from processor.resolve.identity.evidence import CandidateFit, Evidence
from processor.resolve.identity.printed_ratings import RatingOrigin
from processor.text.names.similarity import NameLikeness

_TELLING_CLUES = frozenset({"same_rating", "same_birth_year"})


class Suggester:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.roster = evidence.roster

    def suggest(self, entry: int, ranked_fits: list[CandidateFit], code: str) -> Suggestion | None:
        if code == "unlisted":
            return self._suggest_for_visitor(entry)
        if code != "close-name":
            return None
        telling_fits = [fit for fit in ranked_fits if fit.clues & _TELLING_CLUES]
        best_fit = ranked_fits[0]
        is_name_close = best_fit.name_likeness is not NameLikeness.OTHER
        if telling_fits == [best_fit] and is_name_close and not best_fit.conflicts:
            player_id = self.roster.player_detail(best_fit.player, Players.id)
            return Suggestion(DecisionKind.IS, player_id)
        return None

    def _suggest_for_visitor(self, entry: int) -> Suggestion | None:
        """Suggests taking the printed rating, unless the file's ratings are another system's."""
        if self.evidence.printed_ratings.origin_for(entry) is RatingOrigin.FOREIGN:
            return None
        context = self.roster.context
        person = self.roster.entry_as_person(entry)
        if person.rating < context.rating_floor(self.roster.event_of(entry).list_type):
            return Suggestion(DecisionKind.NEW_PLAYER)
        is_from_abroad = person.federation and self._home_federation not in ("", person.federation)
        return Suggestion(DecisionKind.GUEST if is_from_abroad else DecisionKind.RATED_PLAYER)

    @cached_property
    def _home_federation(self) -> str:
        """Returns the federation that most listed players have."""
        counts = Counter(self.roster.merged_lists.players.federation.tolist())
        return str(max(counts, key=counts.__getitem__, default=""))
