"""Says in a few sentences how two sets of rules compare."""

import math
from decimal import Decimal

from processor.model.committee.health import Prediction
from processor.model.phrase import Phrase, phrase


def tell_prediction(prediction: Prediction) -> list[Phrase]:
    """Returns the verdict, and then the figures behind it."""
    difference = prediction.difference
    if prediction.is_identical:
        return [phrase("prediction.identical", games=difference.count)]
    sentences = [
        phrase(f"prediction.{difference.verdict}"),
        phrase(
            "prediction.figures",
            games=difference.count,
            old=_rounded(prediction.old_error),
            new=_rounded(prediction.new_error),
        ),
    ]
    if math.isfinite(difference.low):
        figures = {name: _rounded(getattr(difference, name)) for name in ("mean", "low", "high")}
        sentences.append(phrase("prediction.interval", **figures))
    return sentences


def _rounded(error: float) -> Decimal:
    return Decimal(f"{error:.4f}") + 0  # Adding turns -0.0 into 0.0.
