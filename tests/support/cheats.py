"""What a phone that has been changed to cheat can send."""

from itertools import count

from counterpool.formats.facts import write_fact
from counterpool.formats.live.lines import write_body
from counterpool.play.facts.fact import Changed, Edit, Fact
from support.live import signed

RUN = "c0ffeec0ffee"
NUMBERS = count(1)


def batch_from(phone, *facts, number=None, key="", **fields):
    membership = phone.app.library.memberships.including_left(phone.app.current.campaign_id)
    content = {"number": number or next(NUMBERS), "facts": list(facts), **fields}
    return signed(key or membership.key, write_body(membership.campaign, RUN, content))


def fact_of(payload, fact_id="forged", clock=5000):
    return write_fact(Fact(fact_id, "cheat", 1, clock, "", payload))


def renaming(phone, character, name, fact_id="forged", clock=5000):
    edit = Edit("name", name, (phone.app.library.name(character),))
    return fact_of(Changed(character, "character", (edit,)), fact_id, clock)


def send(phone, message):
    phone.network.publish(phone, phone.secret, message)
    phone.network.wait(1)
