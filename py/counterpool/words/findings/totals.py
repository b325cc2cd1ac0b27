"""Words for the notation in a comparison: the means, and how often one total beats another."""

from collections.abc import Mapping

from counterpool.lab.totals import ComparedTotals
from counterpool.validation.errors import series
from counterpool.words.numbers import decimal, percent, plain_number

Compared = Mapping[str, ComparedTotals]  # by letter


def totals_finding(compared: Compared, called: Mapping[str, str], *, has_tests: bool) -> str:
    """The means, who beats whom, and the chances of success. Those lead among tests, where lower may be better."""
    first, *others = sorted(compared, key=lambda letter: compared[letter].totals.mean, reverse=True)
    means = {letter: decimal(float(each.totals.mean)) for letter, each in compared.items()}
    parts = [f"{called[first]} has a mean of {means[first]}", *(f"{called[each]} {means[each]}" for each in others)]
    sentences = [f"{series(parts)}."]
    if others and not has_tests:
        wins, losses = compared[first].beats[others[0]], compared[others[0]].beats[first]
        shares = f"{percent(wins, 1)} of the time, ties {percent(1 - wins - losses, 1)} and loses {percent(losses, 1)}"
        sentences.append(f"{first} beats {others[0]} {shares}.")
    success = _success(compared, has_tests=has_tests)
    return " ".join([success, *sentences] if has_tests else [*sentences, success])


def _success(compared: Compared, *, has_tests: bool) -> str:
    chances = [f"{percent(each.success, 1)} for {letter}" for letter, each in compared.items()]
    target = next(iter(compared.values())).target
    what = "success" if has_tests or target is None else f"{plain_number(target)} or more"
    return f"The chance of {what} is {series(chances)}."
