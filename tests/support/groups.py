"""One group of Order/Chaos players, who play in one of three ways: on one phone, by link or live.

Each way has the same methods, so one script can be played in all of them.
"""

import random

from counterpool.rules.rolling import roll_faces
from support.live import Network
from support.scenes import Table

CAMPAIGN = "Night City"


class Group:
    """`master` is the game master's tab, and `players` has each player's by their character's name."""

    def __init__(self, master):
        self.master = master.do("campaign.choosing.create", name=CAMPAIGN, game="order-chaos")
        master.do("campaign.settings.corruption", value="on").do("campaign.settings.harm", value="12")
        master.do("campaign.settings.add_consequence", trigger="pool:pain", track="Heat", size="12")
        self.campaign = master.app.current.campaign_id
        self.players = {}

    def start_scene(self, title="The docks", number="5", clock="24", **options):
        self.master.start_scene(title, number=number, clock=clock, **options)
        self.scene, self.foe = self.master.scene, self.master.foe
        return self

    def at_the_scene(self):
        self.master.scene = self.scene
        return self.master.show_scene()

    def play_round(self, **faces):
        """Call a round, in which each character named rolls these faces. Gives the rolls' ids."""
        self.call()
        return [self.answer(name, dice) for name, dice in faces.items()]

    def answer(self, name, faces):
        roll_id = self.roll(name, faces)
        self.report(name)
        return roll_id

    def roll(self, name, faces):
        return self.players[name].go("table").type_pools(**faces).app.current.roll.id

    def roll_a_round(self, seed):
        """Have everyone roll the dice that their table has, with faces from a seed. Gives the rolls' ids by name."""
        self.keep_everyone_in()
        self.call()
        rng, rolled = random.Random(seed), {}
        for name, tab in self.players.items():
            setup = tab.app.current.setup
            thrown = roll_faces(setup.game, setup.sizes, setup.sizes, rng)
            rolled[name] = self.roll(name, {pool: " ".join(map(str, faces)) or "-" for pool, faces in thrown.items()})
        return rolled

    def keep_everyone_in(self):
        for character in self.master.app.current.playable_ids:
            self.at_the_scene().do("scenes.everyone.take_part", character=character, value="on")

    def call(self):
        """Ask everyone for the next round's roll."""

    def report(self, name):
        """Let the game master hear of a player's roll."""

    def bring_up_to_date(self):
        """Let the players hear of what the game master has done."""

    def strike(self, roll_id):
        self.at_the_scene().do("scenes.results.show", roll=roll_id).do("scenes.results.strike")

    def move_master_to_a_new_phone(self):
        self.master = Table(seed=self.master.app.rng.random()).restore(self.master.backup())
        self.back_to_the_campaign()

    def back_to_the_campaign(self):
        self.master.do("campaign.choosing.choose", value=self.campaign)
        self.at_the_scene().do("scenes.page.begin")


class OnePhone(Group):
    def __init__(self, *names):
        super().__init__(Table())
        self.master.gather(*names)
        self.players = dict.fromkeys(names, self.master)

    def roll_a_round(self, seed):
        self.keep_everyone_in()
        self.master.app.rng.seed(seed)
        rolls = self.at_the_scene().do("scenes.everyone.roll").rolls[-len(self.players) :]
        return {roll.setup.who: roll.id for roll in rolls}

    def move_master_to_a_new_phone(self):
        super().move_master_to_a_new_phone()
        self.players = dict.fromkeys(self.players, self.master)


class ByLink(Group):
    def __init__(self, *names):
        super().__init__(Table())
        self.chat = []
        for seed, name in enumerate(names, 2):
            tab = self.players[name] = Table(seed=seed).gather(name)
            self.master.paste("#" + tab.shared("components.share.character", character=tab.party[0]))

    def call(self):
        link = self.at_the_scene().call()
        for tab in self.players.values():
            tab.join(link)

    def report(self, name):
        self.chat.append(self.players[name].go("table").send())
        self.master.paste(*self.chat[-4:])

    def bring_up_to_date(self):
        link = self.at_the_scene().shared("scenes.links.scene")
        self.master.do("shell.nav.close")
        for tab in self.players.values():
            tab.join(link)


class Live(Group):
    def __init__(self, *names):
        self.network = Network()
        super().__init__(self.network.phone())
        self.master.go_live()
        for name in names:
            tab = self.players[name] = self.network.phone()
            tab.join_table(self.master.invite, f"{name}’s player", tab.add_example("order-chaos", name))

    def call(self):
        self.at_the_scene().call_for()

    def bring_up_to_date(self):
        self.network.wait(10)

    def move_master_to_a_new_phone(self):
        invite, backup = self.master.invite, self.master.backup()
        self.master.close()
        self.master = self.network.phone().restore(backup).open(invite)
        self.network.wait(10)
        self.back_to_the_campaign()


def id_of(tab, name):
    """The character of this name in the party. A player who brings one to a live table keeps the original too."""
    [character_id] = [key for key in tab.app.current.playable_ids if tab.app.library.name(key) == name]
    return character_id


def state_of(tab, name):
    """How a character stands on one phone: their pools, their filled tracks, and how much they have yet to settle."""
    library, character_id = tab.app.library, id_of(tab, name)
    pending = [debt for debt in library.world.all_debts if debt.cause]
    return {
        "pools": dict(library.character(character_id).pools),
        "tracks": {track: filled for track, filled in tab.levels(character_id).items() if filled},
        "debts": len(library.world.prices_of(character_id)),
        "consequences": sum(each.holder == character_id for each in pending),
    }
