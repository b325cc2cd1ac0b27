"""Long evenings of play in two tabs, checked at every step against a plain account of what was chosen."""

from collections import defaultdict
from dataclasses import dataclass, field

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from support.histories import check_that_any_order_gives_one_world
from support.strategies import trials
from support.tab import Tab

FRINGE, ORDER_CHAOS = "fringe", "order-chaos"
TRAITS = {"1": 1, "2": -1, "4": 3, "7": -1, "8": 2}  # of Fringe's example, by id
STATS = {"Power": 2, "Reserves": 3, "Finesse": 4}  # of Order/Chaos's
EXTRA_DIE, EXTRA_HIT = "1", "2"  # its talents
STARTING_ORDER = 3

places = st.integers(0, 2)
traits = st.sampled_from(sorted(TRAITS))


@dataclass
class Choices:
    """What one character has chosen."""

    picks: set = field(default_factory=set)
    one_offs: list = field(default_factory=list)
    stat: str = "Power"
    pushed: int = 0


@dataclass
class Scene:
    """What has been chosen at one game's table."""

    roller_id: str
    difficulty: int
    choices: dict = field(default_factory=lambda: defaultdict(Choices))
    circumstances: list = field(default_factory=list)
    helpers: dict = field(default_factory=dict)  # the trait that each brings
    rival: tuple = ()  # who, and with which trait
    before_contest: int = 0  # the difficulty

    @property
    def mine(self):
        return self.choices[self.roller_id]

    def end_contest_with(self, character):
        if character in self.rival:
            self.rival, self.difficulty = (), self.difficulty or self.before_contest


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.tab = Tab().do("campaign.settings.corruption", value="on")
        self.party, self.scenes = {}, {}
        for game in (FRINGE, ORDER_CHAOS):
            self.party[game] = [self.tab.add_example(game, name) for name in ("Ann", "Bo", "Cy")]
            self.tab.do("table.party.play", character=self.party[game][0])
            self.scenes[game] = Scene(self.party[game][0], self.tab.sizes[-1])
        self.game = ORDER_CHAOS
        self.other = self.tab.restart()
        self.values = {character: dict(TRAITS) for character in self.party[FRINGE]}
        self.rolled = []
        self.strikes = {}  # whose each is, by roll
        self.paid, self.waived = set(), set()
        self.steps = {}  # the roll that each payment or waiver settled
        self.backups = [self.tab.backup()]

    @property
    def scene(self):
        return self.scenes[self.game]

    @property
    def owed(self):
        return [roll for roll in self.strikes if roll not in self.paid | self.waived]

    def lost_by(self, character):
        return sum(self.strikes[roll] == character for roll in self.paid)

    def expected_sizes(self):
        scene, mine = self.scene, self.scene.mine
        if self.game == ORDER_CHAOS:
            lost = self.lost_by(scene.roller_id)
            stat = STATS[mine.stat] + (EXTRA_DIE in mine.picks)
            return (max(0, STARTING_ORDER - lost), stat, lost + mine.pushed, scene.difficulty)
        terms = [self.values[scene.roller_id][pick] for pick in mine.picks]
        terms += [self.values[helper][trait] for helper, trait in scene.helpers.items()]
        terms += [*mine.one_offs, *scene.circumstances, -scene.difficulty]
        if scene.rival:
            rival, trait = scene.rival
            terms.append(-self.values[rival][trait])
        return (sum(term for term in terms if term > 0), -sum(term for term in terms if term < 0))

    @rule(game=st.sampled_from([FRINGE, ORDER_CHAOS]))
    def change_game(self, game):
        self.tab.do("table.pools.game", value=game)
        self.game = game

    @rule(place=places, by_way_of_bare_numbers=st.booleans())
    def change_roller(self, place, by_way_of_bare_numbers):
        scene, character = self.scene, self.party[self.game][place]
        if by_way_of_bare_numbers:
            self.tab.choose_roller("")
        self.tab.choose_roller(character)
        scene.roller_id = character
        scene.helpers.pop(character, None)
        scene.end_contest_with(character)

    @rule(trait=traits)
    def toggle_a_trait(self, trait):
        if self.game == ORDER_CHAOS:
            trait = EXTRA_DIE if trait < "4" else EXTRA_HIT
        self.scene.mine.picks ^= {trait}
        self.tab.do("table.party.pick", trait=trait, value="on" if trait in self.scene.mine.picks else "")

    @rule(number=st.integers(0, 4))
    def set_the_difficulty(self, number):
        if self.game == FRINGE:
            self.tab.do("table.pools.against", value=number)
        else:
            self.tab.do("table.pools.size", pool="pain", value=number)
        self.scene.difficulty = number

    @rule(stat=st.sampled_from(sorted(STATS)), dice=st.integers(0, 9))
    def push(self, stat, dice):
        self.change_game(ORDER_CHAOS)
        self.tab.do("table.pools.stat", stat=stat).do("table.pools.size", pool="chaos", value=dice)
        self.scene.mine.stat, self.scene.mine.pushed = stat, dice

    @rule(value=st.sampled_from([-2, -1, 1]), is_mine=st.booleans())
    def add_a_one_off(self, value, is_mine):
        self.change_game(FRINGE)
        self.tab.add_term("One-off", value, "roller" if is_mine else "circumstances")
        (self.scene.mine.one_offs if is_mine else self.scene.circumstances).append(value)

    @rule(place=places, trait=traits, role=st.sampled_from(["help", "oppose"]))
    def join_in(self, place, trait, role):
        self.change_game(FRINGE)
        scene, character = self.scene, self.party[FRINGE][place]
        self.tab.do("table.participants.join", role=role, character=character, **{f"pick-{trait}": "on"})
        if character == scene.roller_id:
            assert "is the one rolling" in self.tab.app.ui.error
        elif role == "help":
            scene.helpers[character] = trait
            scene.end_contest_with(character)
        else:
            scene.before_contest = scene.difficulty or (scene.before_contest if scene.rival else 0)
            scene.rival, scene.difficulty = (character, trait), 0
            scene.helpers.pop(character, None)

    @rule(changes_their_mind=st.booleans())
    def clear(self, changes_their_mind):
        self.tab.do("table.pools.clear")
        if not changes_their_mind:
            others = defaultdict(Choices, self.scene.choices | {self.scene.roller_id: Choices()})
            self.scenes[self.game] = Scene(self.scene.roller_id, 0, others)
        else:
            self.tab = self.tab.restart().undo()

    @rule(place=places, trait=traits, value=st.integers(-3, 5))
    def edit_a_sheet_in_the_other_tab(self, place, trait, value):
        character = self.party[FRINGE][place]
        self.other.sync().edit(character).do("characters.sheet.trait_value", trait=trait, value=value)
        self.values[character][trait] = value
        self.tab.sync()

    @rule(times=st.integers(1, 3))
    def roll(self, times):
        for _ in range(times):
            sizes, scene = self.expected_sizes(), self.scene
            roll = self.tab.roll().app.current.roll
            assert tuple(map(len, roll.faces.values())) == sizes
            self.rolled.append(roll.id)
            scene.mine.pushed = 0
            if self.game == ORDER_CHAOS and sizes[0] and dominant(roll.faces) == "chaos":
                self.strikes[roll.id] = scene.roller_id

    @rule(restarts=st.booleans())
    def throw_other_dice_and_put_them_down(self, restarts):
        self.rolled.append(self.tab.do("components.notation.throw", dice="2d6+3").app.current.roll.id)
        self.tab = (self.tab.restart() if restarts else self.tab).do("components.notation.put_down")

    @rule(dice=st.integers(1, 5))
    def push_a_roll_in_another_game(self, dice):
        self.tab.do("table.pools.game", value="shadowrun-5").do("table.pools.total", pool="dice", value=dice)
        self.rolled.append(self.tab.type_pools(dice="1" * dice).app.current.roll.id)
        assert (
            self.tab.do("components.second_throws.take", kind="game").app.current.roll.result.first["dice"]
            == (1,) * dice
        )
        self.change_game(self.game)

    @rule(place=places)
    def push_hard_and_roll(self, place):
        self.change_game(ORDER_CHAOS)
        self.change_roller(place, by_way_of_bare_numbers=False)
        self.push("Power", 9)
        self.roll(1)

    @precondition(lambda self: self.owed)
    @rule(data=st.data(), pays=st.booleans(), is_in_the_other_tab=st.booleans())
    def settle_a_debt(self, data, pays, is_in_the_other_tab):
        roll = self.owed[data.draw(st.integers(0, len(self.owed) - 1))]
        pays = pays and self.lost_by(self.strikes[roll]) < STARTING_ORDER
        tab = self.other.sync() if is_in_the_other_tab else self.tab
        tab.do("components.debts.take" if pays else "components.debts.waive", roll=roll)
        (self.paid if pays else self.waived).add(roll)
        self.steps[tab.app.ui.toast.step] = roll
        self.tab.sync()

    @precondition(lambda self: self.steps)
    @rule()
    def undo_a_settlement_late(self):
        step, roll = self.steps.popitem()
        if self.tab.do("shell.undo.undo", step=step).app.ui.error != "There is nothing to undo.":
            self.paid.discard(roll)
            self.waived.discard(roll)

    @rule(how=st.sampled_from([Tab.reload, Tab.restart]))
    def start_again(self, how):
        self.tab = how(self.tab)

    @rule(view=st.sampled_from(["log", "characters", "settings", "master"]), reloads=st.booleans())
    def look_elsewhere_and_go_back(self, view, reloads):
        self.tab.go(view)
        self.tab = (self.tab.reload() if reloads else self.tab).back()

    @rule(trait=traits)
    def choose_and_then_go_back_twice(self, trait):
        self.tab.go("log").go("table")
        self.toggle_a_trait(trait)
        self.tab.back().back()

    @rule(age=st.integers(1, 3))
    def back_up_and_restore(self, age):
        self.backups.append(self.tab.backup())
        self.tab.restore(self.backups[-min(age, len(self.backups))])

    @rule()
    def move_to_a_new_phone(self):
        backup = self.tab.backup()
        self.tab = Tab().restore(self.backups[0]).restore(backup)
        self.other, self.steps = self.tab.restart(), {}
        for game in (FRINGE, ORDER_CHAOS):
            self.tab.do("table.party.play", character=self.party[game][0]).do("table.pools.clear")
            for character in self.party[game]:
                self.tab.choose_roller(character).do("table.pools.clear")
            self.scenes[game] = Scene(character, 0)
        self.game = ORDER_CHAOS

    @invariant()
    def the_dice_are_those_of_the_parts_chosen(self):
        assert self.tab.sizes == self.expected_sizes()
        assert self.tab.app.current.setup.bonus == (self.game == ORDER_CHAOS and EXTRA_HIT in self.scene.mine.picks)

    @invariant()
    def debts_are_strikes_less_payments(self):
        assert set(self.tab.debts) == set(self.owed)

    def teardown(self):
        assert [roll.id for roll in self.tab.rolls] == self.rolled
        assert self.other.sync().app.library.world == self.tab.app.library.world
        check_that_any_order_gives_one_world(self.tab)


def dominant(faces):
    """The pool with the best dice, highest first. In a dead heat, the first of them."""
    return max(faces, key=lambda pool: sorted(faces[pool], reverse=True))


TestAnEvening = Evening.TestCase
TestAnEvening.settings = trials(30, stateful_step_count=60)
