"""Six phones play at random over a bad network, through two campaigns, and must end the same."""

import pytest

from counterpool.play.campaign.settlement import Objection
from counterpool.play.table.witness import Trust
from support.cheats import batch_from, renaming
from support.drawing import IS_THOROUGH
from support.live import Network, assert_in_step, table_of, wait_until_in_step

LONGEST_DELAY = 3  # seconds
STEPS = 400 if IS_THOROUGH else 100  # between mishaps


class Group:
    """The game master comes first. The last phone is Eve's, which cheats until she is removed, and afterwards too."""

    def __init__(self, seed):
        self.network = Network(seed)
        self.rng = self.network.rng
        self.phones = list(table_of("Ann", "Bob", "Cat", "Dan", "Eve", network=self.network))
        self.phones[0].do("campaign.settings.corruption", value="on")
        self.eve = self.phones[-1].person
        self.islands = dict.fromkeys(range(len(self.phones)), 0)
        self.shown = set()  # the rolls that an honest phone showed its player
        self.step = 0

    @property
    def master(self):
        return self.phones[0]

    @property
    def honest(self):
        return self.phones[:5]

    def delays(self, sender, receiver, message):
        sides = {self.islands[place] for place, phone in enumerate(self.phones) if phone in (sender, receiver)}
        copies = self.rng.choices([0, 1, 2], [2, 7, 1])[0] if len(sides) == 1 else 0
        return [self.rng.choice([0.01, 0.01, 0.3, LONGEST_DELAY]) * self.rng.random() for _ in range(copies)]

    def play(self, steps):
        rng, phones = self.rng, self.phones
        self.network.delays = self.delays
        for _ in range(steps):
            self.step += 1
            place, chance = rng.randrange(len(phones)), rng.random()
            if chance < 0.01:
                self.islands = {each: rng.randrange(rng.choice([1, 1, 3])) for each in self.islands}
            elif chance < 0.03:
                phones[place].set_signal(rng.random() < 0.7)
            elif chance < 0.04:
                phones[place] = phones[place].reload()
            elif chance < 0.3 and not phones[place].is_waiting:
                {0: self.act_as_master, 5: self.cheat}.get(place, self.act_as_player)(phones[place])
            self.network.wait(0.2 * rng.random())
            self.shown |= {phone.app.current.roll.id for phone in self.honest if phone.app.current.roll}

    def act_as_master(self, phone):
        chance, foes = self.rng.random(), list(phone.app.library.campaigns.foes(phone.app.current.table.scene))
        if chance < 0.15 or not foes:
            phone.tap("campaign.page.add_scene", title=f"Scene {self.step}", name="Boss", number="4", clock="8")
        elif chance < 0.5:
            phone.tap("scenes.asking.begin").tap("scenes.asking.ask")
        elif chance < 0.7:
            phone.tap("components.tracks.fill", holder=foes[0], track="clock", boxes=self.rng.choice([-2, 1]))
        elif chance < 0.85:
            phone.tap("shell.undo.undo")
        else:
            phone.tap("characters.page.edit", character=self.rng.choice(phone.app.current.party_ids))
            phone.tap("characters.sheet.rename", value=f"Name {self.step}")

    def act_as_player(self, phone):
        chance = self.rng.random()
        if chance < 0.6:
            phone.tap("shell.nav.go", view="table").tap("table.rolling.roll")
        elif chance < 0.7:
            phone.tap("shell.undo.undo")
        else:
            edits = [("rename", {"value": f"Name {self.step}"}), ("give_in", {}), ("redeem", {})]
            name, arguments = self.rng.choice(edits)
            phone.tap("characters.page.edit", character=phone.app.current.table.roller_id)
            phone.tap(f"characters.sheet.{name}", **arguments)

    def cheat(self, phone):
        """Withhold a roll, or tell each phone a different story under one number, about any character."""
        chance, session = self.rng.random(), phone.app.connection.session
        if chance < 0.3:
            self.act_as_player(phone)
        elif chance < 0.5 and session:
            phone.tap("shell.nav.go", view="table").tap("table.rolling.roll")
            session._witnessing.wait = None
        else:
            character, clock = self.rng.choice(phone.app.current.party_ids), self.rng.randrange(phone.app.library.clock)
            secret = phone.app.current.membership.invite.secret
            for other in self.rng.sample(self.honest, 2):
                story = renaming(phone, character, f"Eve’s {self.rng.random()}", f"lie-{self.step}", clock)
                other.receive(batch_from(phone, story, number=self.step), secret)

    def settle(self):
        self.network.delays = lambda *_: [0.01]
        for phone in self.phones:
            phone.set_signal(True)
        self.network.wait(45)
        wait_until_in_step(*self.honest)
        self.network.wait(10)

    def damage_a_phone(self):
        """Spoil some rows that the others have too, on a phone that then starts again."""
        self.settle()
        place = self.rng.randrange(5)
        storage = self.phones[place].storage
        for row in self.rng.sample(
            [row for row in storage.facts if '"kind":"batch"' in row["text"] or row["place"]], 5
        ):
            storage.damage(row)
        self.phones[place] = self.phones[place].reload()

    def lose_a_phone(self):
        self.settle()
        lost = self.phones[1]
        lost.close()
        self.phones[1] = self.network.phone().join_table(self.master.invite, "Ann")
        self.master.do("live.members.link", person=self.phones[1].person, other=lost.person)
        self.master.remove(lost.person, one_phone="on")

    def remove_eve(self):
        self.master.tap("live.members.ask_to_remove", person=self.eve).tap("live.members.remove")

    def begin_the_next_campaign(self):
        self.phones.pop().close()
        carried = self.phones[2].app.current.table.roller_id
        self.master.do("campaign.choosing.create", name="Season two", game="order-chaos")
        self.master.do("campaign.page.enlist", character=carried).go_live()
        for number, phone in enumerate(self.phones[1:]):
            phone.join_table(self.master.invite, f"Player {number}", phone.app.current.table.roller_id)

    def assert_in_step(self):
        self.settle()
        assert self.shown <= {roll.id for roll in self.master.rolls}
        assert_in_step(*self.honest)
        assert self.master.unheard == []
        for phone in self.honest:
            assert set(phone.distrusted) <= {self.eve}
            assert Objection.NOT_AS_WITNESSED not in phone.objections
            assert not {Trust.FALSE, Trust.REPLACED}.intersection(phone.trust)
            assert phone.go("campaign").bar.startswith(("Live", "You are asked"))
            assert phone.members == self.master.members
            assert not phone.app.library.entities.unreadable()


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3))])
@pytest.mark.long
def test_six_phones_agree_whatever_befalls_them(seed):
    group = Group(seed)
    for mishap in (group.damage_a_phone, group.remove_eve, group.lose_a_phone):
        group.play(STEPS)
        mishap()
    group.play(STEPS)
    group.assert_in_step()
    assert sorted(group.master.members) == ["Ann", "Bob", "Cat", "Dan"]
    group.begin_the_next_campaign()
    group.play(STEPS)
    group.assert_in_step()
    assert len(group.master.app.current.party_ids) == 4
    assert len(group.shown) > STEPS // 4
