"""A chip of dice notation: its roll and its odds."""

from fractions import Fraction

from counterpool.chances.totals import totals
from counterpool.notation.expression import Notation
from counterpool.notation.total import Total
from counterpool.wiki.answers import Handful, Odds, Rolled, bars, handful, in_time
from counterpool.words import notation as words
from counterpool.words.numbers import decimal, percent, plain_number

MOST_BARS = 60


def rolled(total: Total) -> Rolled:
    title, result = total.notation.id, words.headline(total)
    lines = [f"{words.read_back(total.notation)}."]
    return Rolled(title=title, result=result, dice=dice_of(total), lines=lines, said=f"{title}: {result}")


def dice_of(total: Total) -> list[Handful]:
    terms = [term for result in total.results for term in result.terms]
    return [handful(words.die_name(term.dice), ((str(die), die.is_kept) for die in term.thrown)) for term in terms]


def odds(notation: Notation, total: Total | None) -> Odds:
    found = in_time(totals(notation.expression))
    if notation.test:
        return Odds(lines=[f"{percent(found.at_least(1), 1)} to succeed."], bars=[])
    came_to = total.total if total and notation.times == 1 else None
    highest = "up" if found.beyond else f"to {plain_number(max(found.ways))}"
    mean = decimal(float(found.mean)).rstrip("0").rstrip(".")
    lines = [f"From {plain_number(min(found.ways))} {highest}, with a mean of {mean}."]
    if came_to in found.ways and came_to is not None:
        exactly, or_more = Fraction(found.ways[came_to], found.all_ways), found.at_least(came_to)
        lines.append(f"{percent(exactly, 1)} for {plain_number(came_to)}, and {percent(or_more, 1)} for that or more.")
    shown = found.likely()
    likely = {str(each): Fraction(ways, found.all_ways) for each, ways in found.ways.items() if each in shown}
    return Odds(lines=lines, bars=bars(likely, str(came_to)) if 1 < len(likely) <= MOST_BARS else [])
