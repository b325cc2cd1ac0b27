"""One seeded script, played on one phone, by link and live. All three end with the same tracks, debts and recap."""

import random
import re

import pytest

from support.drawing import IS_THOROUGH
from support.groups import ByLink, Live, OnePhone, id_of, state_of

NAMES = "Ann", "Bo"
STEPS = 14
PAIN = "11"


class Evening:
    """Every choice comes from the seed, or from what the game master's phone has in all three ways."""

    def __init__(self, way, seed):
        self.rng = random.Random(seed)
        self.group = way(*NAMES).start_scene(number=PAIN)
        for name, tab in self.group.players.items():  # Some Chaos from the start, so that prices come up.
            tab.edit(id_of(tab, name))
            tab.do("characters.sheet.pool", pool="chaos", value="3").go("table")
        self.scenes = {self.group.scene: self.group.foe}
        self.rolls = []  # of the present scene
        self.backups = [self.master.backup()]

    @property
    def master(self):
        return self.group.master

    def play(self):
        others = [
            self.settle_a_debt,
            self.settle_a_consequence,
            self.strike_a_roll,
            self.overrule_a_roll,
            self.change_a_track_by_hand,
            self.begin_another_scene,
            self.delete_a_scene,
            self.play_a_second_campaign,
            self.restore_an_older_backup,
            self.group.move_master_to_a_new_phone,
        ]
        for _ in range(STEPS):
            self.play_a_round()
            self.rng.choice(others)()
            self.rng.choice(others)()
        self.group.bring_up_to_date()
        return self

    def play_a_round(self):
        for name, roll_id in self.group.roll_a_round(self.rng.random()).items():
            tab = self.group.players[name]
            if self.rng.random() < 0.4 and roll_id in tab.debts and state_of(tab, name)["pools"]["order"] > 1:
                tab.do("components.debts.take", roll=roll_id)
            self.group.report(name)
            self.rolls.append(roll_id)

    def one_of(self, roll_ids):
        waiting = [roll_id for roll_id in self.rolls if roll_id in roll_ids]
        return self.rng.choice(waiting) if waiting else ""

    def settle_a_debt(self):
        if roll_id := self.one_of(self.master.debts):
            debtor = self.master.app.library.character(self.master.app.library.world.debts[roll_id][0].holder)
            pays = self.rng.random() < 0.5 and debtor.pools["order"] > 1
            self.master.do("components.debts.take" if pays else "components.debts.waive", roll=roll_id)

    def settle_a_consequence(self):
        causes = {debt.roll: debt.cause for debt in self.master.app.library.world.all_debts if debt.cause}
        if roll_id := self.one_of(causes):
            action = self.rng.choice(["components.debts.take", "components.debts.waive"])
            self.master.do(action, roll=roll_id, cause=causes[roll_id])

    def strike_a_roll(self):
        if roll_id := self.one_of(self.rolls[:-2]):
            self.group.strike(roll_id)
            if self.rng.random() < 0.3:
                self.master.undo()
            else:
                self.rolls.remove(roll_id)

    def overrule_a_roll(self):
        if roll_id := self.one_of(self.rolls):
            entry = self.group.at_the_scene().do("scenes.results.show", roll=roll_id).app.current.entry
            for cause in sorted({"clock", "harm"} & entry.marks.keys()):
                self.master.do("components.marks.overrule", roll=roll_id, cause=cause, boxes=self.rng.randrange(3))
            self.master.do("shell.nav.close")

    def change_a_track_by_hand(self):
        character_id = id_of(self.master, self.rng.choice(NAMES))
        if self.master.levels(character_id).get("Harm"):
            self.master.do("components.tracks.fill", holder=character_id, track="harm", boxes=-1)

    def begin_another_scene(self):
        self.group.at_the_scene().do("scenes.page.end")
        self.group.start_scene(f"Scene {self.rng.randrange(1000)}", PAIN, clock=str(self.rng.randint(4, 12)))
        self.scenes[self.group.scene] = self.group.foe
        self.rolls = []

    def delete_a_scene(self):
        if earlier := list(self.scenes)[:-1]:
            scene_id = self.rng.choice(earlier)
            self.master.do("scenes.page.show", scene=scene_id).do("scenes.page.delete")
            del self.scenes[scene_id]

    def play_a_second_campaign(self):
        self.master.do("campaign.choosing.create", name="Other", game="order-chaos")
        self.master.play_example("order-chaos", f"Stranger {self.rng.random()}").start_scene("Elsewhere").roll()
        if self.rng.random() < 0.5:
            self.master.do("campaign.choosing.delete")
        self.group.back_to_the_campaign()

    def restore_an_older_backup(self):
        self.backups.append(self.master.backup())
        self.master.restore(self.rng.choice(self.backups))

    def ending(self):
        return {
            "party": {name: state_of(self.master, name) for name in NAMES},
            "players": {name: state_of(tab, name) for name, tab in self.group.players.items()},
            "clocks": [self.master.levels(foe_id) for foe_id in self.scenes.values()],
            "recap": re.sub(r"\d{4}-\d\d-\d\d( to \S+)?", "", self.master.recap("campaign")).splitlines(),
        }


@pytest.mark.parametrize("seed", range(8 if IS_THOROUGH else 1))
def test_every_way_ends_the_same(seed):
    on_one_phone = Evening(OnePhone, seed).play().ending()
    assert on_one_phone["players"] == on_one_phone["party"]
    assert any(state["tracks"] for state in on_one_phone["party"].values())
    for way in (ByLink, Live):
        ending = Evening(way, seed).play().ending()
        for part, expected in on_one_phone.items():
            assert ending[part] == expected, (way.__name__, part)
