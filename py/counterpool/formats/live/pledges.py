"""The three facts that witness a throw: it is `pledged`, `answered`, and its seed is `shown`."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from counterpool.formats.live.lines import person_in
from counterpool.formats.rolls import MAX_THROWS
from counterpool.formats.rules import is_rules_id, rules_id
from counterpool.formats.setups import read_setup, write_setup
from counterpool.play.campaign.scenes import RollContext
from counterpool.play.table.rethrows import offer_of
from counterpool.play.table.roll import Roll, Throw, unthrown
from counterpool.play.table.throwing import Intent, SecondIntent
from counterpool.play.table.witness import Pledge
from counterpool.validation import checks, schema
from counterpool.validation.errors import CounterpoolError
from counterpool.validation.fields import Data, Fields, filled
from counterpool.validation.identifiers import check_id
from counterpool.validation.schema import Medium

PLEDGED, ANSWERED, SHOWN = "pledged", "answered", "shown"


def write_pledge(intent: Intent | SecondIntent, promise: str, witness: str) -> Data:
    """A pledge to throw. Its `witness` is one author, so that the roller cannot choose among several answers."""
    return {"kind": PLEDGED, "promise": promise, "witness": witness, "intent": _write_intent(intent)}


def write_answer(promise: str, number: str) -> Data:
    return {"kind": ANSWERED, "promise": promise, "answer": number}


def write_seed(promise: str, seed: str) -> Data:
    return {"kind": SHOWN, "promise": promise, "seed": seed}


def read_pledges(authored: Iterable[tuple[str, Data]], roll: Roll | None) -> list[Pledge]:
    """The pledges that were answered, from facts and the people who made them."""
    facts = [(person, data, str(data.get("promise"))) for person, data in authored]
    seeds = {promise: _word(data, "seed") for _, data, promise in facts if data.get("kind") == SHOWN}
    found = {}
    for roller, data, promise in facts:
        witness = person_in(str(data.get("witness")))
        if data.get("kind") != PLEDGED or witness == roller:
            continue
        theirs = (each for person, each, to in facts if (person, to) == (witness, promise))
        if answers := tuple(_word(each, "answer") for each in theirs if each.get("kind") == ANSWERED):
            intent = _read_intent(data.get("intent"), roll)
            found[data["id"]] = Pledge(promise, witness, answers, seeds.get(promise, ""), intent)
    return list(found.values())


def attempt_in(pledge: Data) -> str:
    """Describe a pledge by its roller's name and the roll's name."""
    with suppress(CounterpoolError):
        intent = Fields(pledge.get("intent"), None)
        return " · ".join(filter(None, [intent.text("who", ""), intent.text("name", "")]))
    return ""


def _word(data: Data, key: str) -> str:
    return ascii(data.get(key))[1:-1]


def _write_intent(intent: Intent | SecondIntent) -> Data:
    roll = intent.roll
    if isinstance(intent, SecondIntent):
        choice = Throw({}, again=intent.handful.places, by=intent.offer.kind)
        return {"after": len(roll.throws)} | schema.write(choice, Medium.FACT)
    extras = filled({"character": roll.character, "stakes": roll.stakes}) | schema.write(roll.context, Medium.FACT)
    pools = [pool.id for pool in intent.pools]
    return {"rules": rules_id(roll.setup.rules), "pools": pools} | write_setup(roll.setup) | extras


def _read_intent(data: object, roll: Roll | None) -> Intent | SecondIntent | None:
    if roll is None:
        return None
    try:
        fields = Fields(data, None)
        return _read_second(fields, roll) if "after" in fields else _read_first(fields, roll)
    except CounterpoolError:
        return None


def _read_first(fields: Fields, roll: Roll) -> Intent | None:
    if not is_rules_id(fields.data.get("rules"), roll.setup.rules):
        return None
    setup, character = read_setup(fields, roll.setup.rules), fields.read("character", check_id, "")
    planned = unthrown(roll.id, roll.time, setup, character, stakes=fields.flag("stakes"))
    pool_ids = () if setup.is_notation else fields.each("pools", checks.MAX_POOLS, check_id)
    context = schema.read_part(RollContext, fields)
    return Intent(replace(planned, context=context), [setup.game.pool(pool) for pool in pool_ids])


def _read_second(fields: Fields, roll: Roll) -> SecondIntent | None:
    before = replace(roll, throws=roll.throws[: fields.whole("after", 1, MAX_THROWS)])
    choice = schema.read_part(Throw, fields)
    if choice.by is None:
        return None
    offer = offer_of(choice.by, before.offers)
    return SecondIntent(before, offer, offer.handful(choice.again))
