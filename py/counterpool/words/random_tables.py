"""A roll on a random table in words."""

import re
from fractions import Fraction

from counterpool.play.random_tables.rolling import LINK, TableStep, name_in
from counterpool.rules.printing import brief_fraction, percent


def step_line(step: TableStep) -> str:
    """Such as "2d4: 5" or "Loot, d6: 3"."""
    dice = f"{step.total.notation.name}: {step.total.total}"
    return f"{step.table.name}, {dice}" if step.table and step.table.name else dice


def chance_words(chance: Fraction) -> str:
    """Such as "16.7% (1/6)"."""
    exactly = brief_fraction(chance) if 0 < chance < 1 else ""
    return f"{percent(chance, 1)} ({exactly})" if exactly else percent(chance, 1)


def readable(text: str) -> str:
    """A row's text with each link as its words.

    >>> readable("A chest of [[Docks#Loot]], and [[traps|a trap]]")
    'A chest of Loot, and a trap'
    """
    return re.sub(LINK, lambda link: link["label"] or name_in(link["link"]), text)
