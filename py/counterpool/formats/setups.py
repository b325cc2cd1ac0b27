"""A set-up to and from plain data."""

from dataclasses import replace

from counterpool.formats.rules import RULES_KEYS, read_rules, write_rules
from counterpool.notation.reader import read_notation
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import MAX_TERMS, Owner, Setup, Term
from counterpool.rules.game import Game
from counterpool.validation import checks, schema
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.schema import Medium


def setup_keys() -> list[str]:
    return [*schema.keys(Setup), "dice", "terms"]


def read_setup(fields: Fields, rules: Rules) -> Setup:
    """Read a set-up. `rules` are its game's, which the set-up's named roll may replace with its own."""
    rules = rules._replace(game=game_as_rolled(fields, rules.game))
    game, who = rules.game, fields.text("who", "")
    listed = fields.tables("terms", "name value rival owner", MAX_TERMS if game.terms else 0)
    terms = tuple(_read_term(term, who) for term in listed)
    return schema.read_part(Setup, fields, rules=rules, dice=game.sizes(fields.data.get("dice", {})), terms=terms)


def game_as_rolled(fields: Fields, game: Game) -> Game:
    """The game as the named roll in a set-up's data plays it."""
    return game.for_roll(Fields(fields.data.get("uses", {}), None, "uses").text("roll", ""))


def write_setup(setup: Setup, medium: Medium = Medium.FACT) -> Data:
    """A set-up as plain data, without its rules."""
    defaults = {parameter.id: parameter.default for parameter in setup.rules.game.parameters}
    dice = {parameter: value for parameter, value in setup.dice.items() if value != defaults.get(parameter, value)}
    terms = [_write_term(term, setup.who) for term in setup.terms]
    if roll_id := setup.rules.game.roll_id:
        setup = replace(setup, use=setup.use._replace(roll=roll_id))
    return schema.write(setup, medium) | filled({"dice": dice, "terms": terms})


def setup_from_data(data: object) -> Setup:
    """A set-up that is yet to be rolled. Its notation has today's meaning, whichever release shared it."""
    fields = Fields(data, [*RULES_KEYS.split(), *setup_keys()])
    rules = read_rules(fields)
    return read_setup(fields, Rules.of_notation(read_notation(rules.id)) if rules.notation else rules)


def setup_to_data(setup: Setup) -> Data:
    return write_rules(setup.rules) | write_setup(setup, Medium.LINK)


def _likely_owner(value: int, who: str) -> Owner:
    """The default owner of a term that names none.

    It is the roller, but a negative term is the difficulty if no roller is named.
    """
    return Owner.DIFFICULTY if value < 0 and not who else Owner.ROLLER


def _read_term(fields: Fields, who: str) -> Term:
    value = fields.whole("value", -checks.MAX_DICE, default=0)
    likely = Owner.RIVAL if fields.flag("rival") else _likely_owner(value, who)
    return Term(fields.text("name", ""), value, fields.member("owner", "owner", Owner, likely))


def _write_term(term: Term, who: str) -> Data:
    data = filled({"name": term.name, "value": term.value})
    if term.owner is Owner.RIVAL:
        data["rival"] = True
    elif term.owner is not _likely_owner(term.value, who):
        data["owner"] = term.owner.value
    return data
