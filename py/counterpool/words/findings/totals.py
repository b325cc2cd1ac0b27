"""Words for the notation in a comparison: the means, and how often one total beats another."""

from collections.abc import Mapping
from fractions import Fraction

from counterpool.lab.totals import ComparedTotals
from counterpool.validation.errors import series
from counterpool.words.numbers import decimal, percent, plain_number

Compared = Mapping[str, ComparedTotals]  # by capital letter


def totals_sentences(compared: Compared, called: Mapping[str, str]) -> str:
    """Such as "A has a mean of 12.24 and B 10.50. A beats B 62.2% of the time, ties 8.2% and loses 29.6%."."""
    first, *others = sorted(compared, key=lambda letter: compared[letter].totals.mean, reverse=True)
    means = [f"{called[letter]} {decimal(float(compared[letter].totals.mean))}" for letter in others]
    sentence = series([f"{called[first]} has a mean of {decimal(float(compared[first].totals.mean))}", *means])
    if not others:
        return f"{sentence}."
    wins, losses = _beats(compared, first, others[0]), _beats(compared, others[0], first)
    shares = f"{percent(wins, 1)} of the time, ties {percent(1 - wins - losses, 1)} and loses {percent(losses, 1)}"
    return f"{sentence}. {first} beats {others[0]} {shares}."


def success_sentence(compared: Compared, *, has_tests: bool) -> str:
    chances = [f"{percent(each.success, 1)} for {letter}" for letter, each in compared.items()]
    target = next(iter(compared.values())).target
    what = "success" if has_tests or target is None else f"{plain_number(target)} or more"
    return f"The chance of {what} is {series(chances)}."


def _beats(compared: Compared, one: str, other: str) -> Fraction:
    return compared[one].beats[other.lower()]
