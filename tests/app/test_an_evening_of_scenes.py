"""An evening of scenes, on two tabs and a player's phone, checked at every step against a tally kept on paper."""

from collections import Counter
from dataclasses import dataclass, field

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from support.histories import check_that_any_order_gives_one_world
from support.scenes import Table
from support.strategies import trials

HARM = 5


@dataclass
class Paper:
    """One scene. `rounds` is how far each roller has got."""

    foe: str
    size: int
    rounds: Counter = field(default_factory=Counter)
    cells: int = 0


class Scenes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.tab = Table().gather("Ann", "Bo").do("campaign.settings.harm", value=HARM)
        self.local = self.tab.party
        self.player = Table(seed=2).gather("Cy")
        self.tab.paste("#" + self.player.shared("components.share.character", character=self.player.party[0]))
        [self.remote] = set(self.tab.app.library.characters()) - set(self.local)
        self.other = Table(storage=self.tab.storage)
        self.papers, self.sizes = {}, dict.fromkeys([*self.local, self.remote], HARM)
        self.marks = {holder: {} for holder in self.sizes}  # boxes in order, by what marked them
        self.chat, self.rolled = [], []
        self.begin_a_scene(clock=6, pain=5)

    def level(self, holder):
        level = 0
        for boxes in self.marks[holder].values():
            level = max(0, min(self.sizes[holder], level + boxes))
        return level

    @property
    def paper(self):
        return self.papers[self.scene]

    @property
    def is_a_conflict(self):
        return self.level(self.paper.foe) < self.paper.size

    def tally(self, roll, roller, round_number, is_a_conflict):
        hits = {pool: sum(face <= 2 for face in faces) for pool, faces in roll.faces.items()}
        margin = sum(hits.values()) - 2 * hits["pain"]
        if is_a_conflict:
            self.marks[self.paper.foe if margin >= 0 else roller][roll.id] = max(abs(margin), 1)
        self.paper.rounds[roller] = round_number
        self.paper.cells += 1
        self.rolled.append((self.scene, roll.id, roller))

    def on_the_scene(self):
        self.tab.scene = self.scene
        return self.tab.show_scene()

    @rule(clock=st.integers(1, 24), pain=st.integers(1, 12))
    def begin_a_scene(self, clock, pain):
        self.tab.start_scene(number=str(pain), clock=str(clock))
        self.scene = self.tab.scene
        self.papers[self.scene] = Paper(self.tab.foe, clock)
        self.sizes[self.tab.foe], self.marks[self.tab.foe] = clock, {}

    @rule(data=st.data(), ends_this_one=st.booleans())
    def go_to_another_scene(self, data, ends_this_one):
        if ends_this_one:
            self.on_the_scene().do("scenes.page.end")
        self.scene = list(self.papers)[data.draw(st.integers(0, len(self.papers) - 1))]
        self.on_the_scene().do("scenes.page.begin")

    @rule()
    def everyone_here_rolls(self):
        tab, is_a_conflict = self.on_the_scene(), self.is_a_conflict
        number = max(self.paper.rounds[self.remote], *(self.paper.rounds[roller] + 1 for roller in self.local))
        for roller in self.local:  # whatever their harm
            tab.do("scenes.everyone.take_part", character=roller, value="on")
        tab.do("scenes.everyone.take_part", character=self.remote, value="").do("scenes.everyone.roll")
        for roll in tab.rolls[-len(self.local) :]:
            self.tally(roll, roll.character, number, is_a_conflict)

    @rule(roller_id=st.integers(0, 1), at_the_table=st.booleans())
    def one_rolls(self, roller_id, at_the_table):
        roller, is_a_conflict = self.local[roller_id], self.is_a_conflict
        if at_the_table:
            self.tab.go("table").choose_roller(roller).roll()
        else:
            self.on_the_scene().do("scenes.everyone.roll_one", character=roller)
        self.tally(self.tab.app.current.roll, roller, self.paper.rounds[roller] + 1, is_a_conflict)

    @rule(answers_twice=st.booleans())
    def call_a_round_and_paste_the_whole_chat(self, answers_twice):
        tab, is_a_conflict = self.on_the_scene(), self.is_a_conflict
        if self.level(self.remote) == HARM:
            tab.do("scenes.everyone.take_part", character=self.remote, value="on")
        self.player.join(tab.call()).roll()
        self.tally(self.player.app.current.roll, self.remote, self.player.app.current.roll.context.call, is_a_conflict)
        self.chat.append(self.player.send())
        if answers_twice:
            self.chat.append(self.player.roll().send())
            self.paper.cells += 1
        tab.paste(*self.chat[-6:])

    @precondition(lambda self: self.rolled)
    @rule(data=st.data(), boxes=st.integers(0, 4), changes_their_mind=st.booleans())
    def overrule_an_earlier_roll(self, data, boxes, changes_their_mind):
        _, roll, roller = self.rolled[-data.draw(st.integers(1, min(8, len(self.rolled))))]
        for holder, marks in self.marks.items():
            if roll in marks:
                cause = "harm" if holder == roller else "clock"
                self.tab.do("scenes.results.show", roll=roll)
                self.tab.do("components.marks.overrule", roll=roll, cause=cause, boxes=boxes).do("shell.nav.close")
                if changes_their_mind:
                    self.tab.undo()
                else:
                    marks[roll] = boxes

    @rule(boxes=st.sampled_from([-1, 1]))
    def change_the_clock_in_the_other_tab(self, boxes):
        foe = self.paper.foe
        if 0 <= self.level(foe) + boxes <= self.paper.size:
            self.marks[foe][object()] = boxes
        self.other.sync().do("components.tracks.fill", holder=foe, track="clock", boxes=boxes)
        self.tab.sync()

    @rule(view=st.sampled_from(["campaign", "recap", "log"]))
    def look_elsewhere_and_go_back(self, view):
        self.on_the_scene().go(view).back()

    @rule(keeps_its_place=st.booleans())
    def start_again(self, keeps_its_place):
        place = self.tab.history[-1] if keeps_its_place else {}
        self.tab = Table(storage=self.tab.storage, seed=self.tab.app.rng.random(), **place)

    @rule()
    def play_another_campaign_for_a_while(self):
        self.tab.do("campaign.choosing.create", name="Other", game="order-chaos").go("table").roll()
        self.on_the_scene().do("scenes.page.begin")

    @rule()
    def move_to_a_new_phone(self):
        self.tab = Table(seed=self.tab.app.rng.random()).restore(self.tab.backup())
        self.other = Table(storage=self.tab.storage)
        self.on_the_scene().do("scenes.page.at_the_table")

    @invariant()
    def every_track_is_what_its_marks_add_up_to(self):
        found = {holder: sum(self.tab.levels(holder).values()) for holder in self.marks}
        assert found == {holder: self.level(holder) for holder in self.marks}

    def teardown(self):
        for self.scene, paper in self.papers.items():  # noqa: B020
            tab = self.on_the_scene().do("scenes.story.earlier")
            assert max(tab.grid, default=0) == max(paper.rounds.values(), default=0)
            assert tab.regions["screen"].count('class="story-roll"') == paper.cells
        assert self.other.sync().app.library.world == self.tab.app.library.world
        check_that_any_order_gives_one_world(self.tab)


TestScenes = Scenes.TestCase
TestScenes.settings = trials(12, stateful_step_count=30)
