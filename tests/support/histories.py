"""What must hold of any history."""

import copy
import random

from counterpool.formats.facts import facts_in
from counterpool.play.campaign.world import fold
from support.storage import Storage
from support.tab import Tab


def check_that_any_order_gives_one_world(played):
    world, storage = played.app.library.world, played.storage
    assert fold(facts_in(storage.facts, played.app.library.records.find_rules)) == world

    elsewhere = Storage()
    elsewhere.records = copy.deepcopy(storage.records)
    tab = Tab(storage=elsewhere)
    for place, row in enumerate(random.Random(len(storage.facts)).sample(storage.facts, len(storage.facts))):
        elsewhere.add(row)
        if place % 5 == 0:
            tab.sync()
    assert tab.sync().app.library.world == world
