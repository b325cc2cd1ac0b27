"""A set-up to and from plain data."""

from counterpool.formats.ids import check_id
from counterpool.formats.rules import RULES_KEYS, read_rules, rules_fit_format_1, write_rules
from counterpool.formats.talents import read_talents, write_talents
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import MAX_TERMS, Owner, Setup, Term
from counterpool.validation import checks
from counterpool.validation.fields import Data, Fields, filled

SETUP_KEYS = "name who rival stat dice terms bonus automatic challenge talents"


def read_setup(fields: Fields, rules: Rules) -> Setup:
    game, who = rules.game, fields.text("who", "")
    terms = fields.tables("terms", "name value rival owner", MAX_TERMS if game.terms else 0)
    return Setup(
        rules,
        dice=game.sizes(fields.data.get("dice", {})),
        terms=tuple(_read_term(term, who) for term in terms),
        bonus=fields.read("bonus", checks.bonus, 0),
        name=fields.text("name", ""),
        who=who,
        rival=fields.text("rival", ""),
        stat=fields.text("stat", ""),
        automatic=fields.read("automatic", checks.bonus, 0),
        challenge=fields.read("challenge", check_id, ""),
        talents=read_talents(fields),
    ).checked()


def write_setup(setup: Setup) -> Data:
    """All but the rules."""
    defaults = {parameter.id: parameter.default for parameter in setup.rules.game.parameters}
    return filled(
        {
            "name": setup.name,
            "who": setup.who,
            "rival": setup.rival,
            "stat": setup.stat,
            "dice": {
                parameter: value for parameter, value in setup.dice.items() if value != defaults.get(parameter, value)
            },
            "terms": [_write_term(term, setup.who) for term in setup.terms],
            "bonus": setup.bonus,
            "automatic": setup.automatic,
            "challenge": setup.challenge,
            "talents": write_talents(setup.talents),
        }
    )


def setup_from_data(data: object) -> Setup:
    fields = Fields(data, f"{RULES_KEYS} {SETUP_KEYS}")
    return read_setup(fields, read_rules(fields))


def setup_to_data(setup: Setup) -> Data:
    return write_rules(setup.rules) | write_setup(setup)


def fits_format_1(setup: Setup) -> bool:
    has_owners = any("owner" in _write_term(term, setup.who) for term in setup.terms)
    return rules_fit_format_1(setup.rules) and setup.automatic >= 0 and not (has_owners or setup.talents)


def _likely_owner(value: int, who: str) -> Owner:
    """Whose a term is, where that is not said. With nobody named as the roller, a negative one is the difficulty."""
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
