"""Several sources as one, weighted by how well each explains a text."""

from collections.abc import Mapping, Sequence
from itertools import islice

from markov.checkpoints import checkpoint
from markov.language.smoothing import Smoothed

_CHARACTERS_WEIGHED = 400
_ROUNDS = 8
_LEAST_WEIGHT = 0.2


class Mixture:
    """A weighted mean of models. Its state is the longest of theirs."""

    def __init__(self, parts: Sequence[tuple[Smoothed, float]]) -> None:
        self._parts = parts

    def step(self, state: str, char: str) -> tuple[float, str]:
        total, longest = 0.0, ""
        for model, weight in self._parts:
            probability, after = model.step(state, char)
            total += weight * probability
            if len(after) > len(longest):
                longest = after
        return total, longest

    def likeliest(self, state: str) -> Mapping[str, float]:
        shares: dict[str, float] = {}
        for model, weight in self._parts:
            for char, share in model.likeliest(state).items():
                shares[char] = shares.get(char, 0.0) + weight * share
        return shares

    def leading_to(self, char: str) -> Sequence[str]:
        return [lead for model, _ in self._parts for lead in model.leading_to(char)]


Predictor = Smoothed | Mixture


def mixed(models: Sequence[Smoothed], weights: Sequence[float]) -> Predictor:
    parts = [part for part in zip(models, weights, strict=True) if part[1]]
    return Mixture(parts) if len(parts) > 1 else parts[0][0]


def fit_weights(
    models: Sequence[Smoothed], cells: Sequence[str | None], usable: Sequence[bool]
) -> tuple[float, ...]:
    """The mixture that best predicts the intact characters, by expectation-maximisation."""
    weights = [each / sum(usable) for each in usable]
    if sum(usable) == 1:
        return tuple(weights)
    predictions = list(zip(*[_predictions(model, cells) for model in models], strict=True))
    for _ in range(_ROUNDS):
        # A pseudo-count of one for each source keeps a very short text from deciding much.
        credits = list(map(float, usable))
        for probabilities in predictions:
            shares = [w * p for w, p in zip(weights, probabilities, strict=True)]
            total = sum(shares)
            for number, share in enumerate(shares):
                credits[number] += share / total
        weights = [credit / sum(credits) for credit in credits]
    least = min(_LEAST_WEIGHT, max(weights))
    weights = [weight if weight >= least else 0.0 for weight in weights]
    return tuple(weight / sum(weights) for weight in weights)


def _predictions(model: Smoothed, cells: Sequence[str | None]) -> list[float]:
    probabilities, state = [], ""
    for cell in islice(cells, _CHARACTERS_WEIGHED):
        checkpoint()
        if cell is None:
            state = ""
        else:
            probability, state = model.step(state, cell)
            probabilities.append(probability)
    return probabilities
