"""The saves of long campaigns."""

import json
import random
from dataclasses import replace
from itertools import count, islice

from counterpool import load_game
from counterpool.formats import backup
from counterpool.formats.entities import CAMPAIGN, CHARACTER, OPPONENT, SCENE
from counterpool.formats.facts import row_of, write_fact
from counterpool.formats.records import RULES
from counterpool.formats.rules import rules_id
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.examples import example
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.scenes import RollContext, Scene
from counterpool.play.campaign.tracks import CLOCK, HARM, Track
from counterpool.play.facts.fact import Changed, CorruptionStep, Edit, Fact, Marked, Noted, Rolled
from counterpool.play.table.roll import Roll, Throw
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.rolling import roll_faces

TIME = "2026-01-31T20:15:00+01:00"
PARTY = 5


def long_campaign(facts=200_000, characters=200):
    """The rows and records of a campaign's storage."""
    rules = [Rules(load_game("order-chaos")), Rules(load_game("fringe"))]
    return _stored(islice(_payloads(rules, characters), facts), rules)


def campaign_of_scenes(scenes, rolls):
    """The same for a party of five, whose rolls each fill a clock or their harm."""
    rules = Rules(load_game("order-chaos"))
    return _stored(_scenes(rules, scenes, rolls // scenes), [rules])


def live_campaign(scenes, rolls):
    """The same, as a live table keeps it: each roll comes with three facts of 500 bytes that stand for signatures."""
    rows, records = campaign_of_scenes(scenes, rolls)
    rng, with_batches = random.Random(1), []
    for row in rows:
        with_batches += [row, *(_signed_batch(rng) for _ in range(3 if row["place"] else 0))]
    return with_batches, records


def as_backup(rows, records):
    writer = backup.Writer()
    facts = writer.start(TIME) + writer.items(row["text"] for row in rows)
    return facts + writer.next_list(backup.RECORDS) + writer.items(map(json.dumps, records)) + writer.end()


def _signed_batch(rng):
    stamp = {"id": rng.randbytes(16).hex(), "author": "bench", "number": 1, "clock": 1, "time": TIME}
    return row_of(
        stamp | {"about": [f"in:bench:{rng.randrange(5000)}"], "kind": "batch", "line": rng.randbytes(170).hex()}
    )


def _stored(payloads, rules):
    stamped = (Fact(f"{clock:016x}", "bench", clock, clock, TIME, payload) for clock, payload in enumerate(payloads, 1))
    rows = [row_of(write_fact(fact)) for fact in stamped]
    return rows, [RULES.record(rules_id(each), each) for each in rules]


def _made(entity_id, kind, value):
    return Changed(entity_id, kind.name, tuple(Edit(path, each) for path, each in kind.write(value).items()))


def _scenes(rules, scenes, rolls_in_each):
    game, rng = rules.game, random.Random(1)
    clock, harm = Track(CLOCK, "Clock", 24), Track(HARM, "Harm", 24)
    yield _made("saga", CAMPAIGN, Campaign(name="The saga", game=game.id))
    for number in range(PARTY):
        yield _made(f"hero-{number}", CHARACTER, replace(example(game), name=f"Hero {number}", campaign="saga"))
    for number in range(1, scenes + 1):
        scene, foe = f"scene-{number}", f"foe-{number}"
        yield _made(scene, SCENE, Scene(f"Scene {number}", "saga", made=number, begun=number, ended=number + 1))
        yield _made(foe, OPPONENT, Opponent(f"Foe {number}", game.id, 5, tracks=(clock,), campaign="saga", scene=scene))
        for turn in range(rolls_in_each):
            hero, setup = f"hero-{turn % PARTY}", replace(Setup.starting(rules), who=f"Hero {turn % PARTY}")
            throws = (Throw(roll_faces(game, setup.sizes, setup.sizes, rng)),)
            context = RollContext("saga", scene, foe, is_conflict=True)
            roll = Roll(f"{number:09x}{turn:010x}", TIME, setup, throws, hero, context=context)
            yield Rolled(roll)
            if roll.outcome.success:
                yield Marked(foe, clock, 1, roll.id, CLOCK)
            else:
                yield Marked(hero, harm, 1, roll.id, HARM)


def _payloads(rules, characters):
    """The sheets, and then for ever: seven rolls, a note, an edit to a sheet, and a corruption step."""
    rng = random.Random(1)
    for number in range(characters):
        yield _made(f"sheet-{number}", CHARACTER, example(rules[number % 2].game))
    names = {}
    for turn in count():
        for number in range(7):
            setup = Setup.starting(rules[number % 2])
            faces = roll_faces(setup.game, setup.sizes, setup.sizes, rng)
            roll = Roll(f"{turn:018x}{number}", TIME, setup, (Throw(faces),))
            yield Rolled(roll)
        yield Noted(roll.id, "Just made it")
        sheet = f"sheet-{turn % characters}"
        before = names.get(sheet, example(rules[turn % 2].game).name)
        names[sheet] = f"Hero {turn}"
        yield Changed(sheet, CHARACTER.name, (Edit("name", names[sheet], (before,)),))
        yield CorruptionStep("sheet-0", {"pools/order": 1 if turn % 2 else -1})
