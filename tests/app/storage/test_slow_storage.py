"""Storage that is slow to open or fails to read, and what is done before it answers."""

import copy

import pytest

from counterpool.formats import checkpoint
from counterpool.formats.records import PREFS
from support.live import table_of
from support.samples import saves_of_format_1
from support.storage import Storage
from support.tab import Tab, news

FAILURES = {
    "slow": {"trouble": "slow"},
    "unreadable": {"unreadable": True},
    "facts unreadable": {"failing": {"rowsAfter"}},
}
MENDED = {"trouble": "", "unreadable": False, "failing": set()}


class TimedTab(Tab):
    """A tab whose pauses end when the test says so."""

    pause = None

    def perform(self, effect):
        if effect["do"] == "pause":
            self.pause = effect
        return super().perform(effect)

    def end_pause(self):
        pause, self.pause = self.pause, None
        return self.run(news("shell.news.answered", ticket=pause["ticket"], answer={}))

    def mend(self):
        vars(self.storage).update(MENDED)
        return self.end_pause()


@pytest.fixture(params=FAILURES)
def start_badly(request):
    def start(storage, fragment=""):
        vars(storage).update(FAILURES[request.param])
        return TimedTab(fragment, storage, seed=2)

    return start


def campaign_tab():
    tab = Tab().do("campaign.choosing.create", name="Night City", game="order-chaos")
    return tab.play_example("order-chaos", "Ann")


def test_it_says_so_keeps_trying_and_writes_nothing_meanwhile(start_badly):
    storage = campaign_tab().storage
    before = copy.deepcopy((storage.facts, storage.records))
    tab = start_badly(storage).roll().go("characters")
    pauses = []
    for _ in range(6):
        assert "keeps trying" in tab.text
        pauses.append(tab.pause["milliseconds"])
        tab.end_pause()
    assert pauses == [2000, 4000, 8000, 16000, 30000, 30000]
    assert (storage.facts, storage.records) == before

    assert "Ann" in tab.mend().text
    assert tab.notices == []
    assert tab.pause is None


def test_blocked_storage_is_not_tried_again():
    storage = Storage()
    storage.trouble = "blocked"
    assert TimedTab("", storage).roll().pause is None


@pytest.mark.parametrize("earlier_rolls", [3, 40])
def test_work_done_meanwhile_is_saved_after_the_stored_work(start_badly, earlier_rolls):
    earlier = campaign_tab()
    for _ in range(earlier_rolls):
        earlier.roll()
    assert (checkpoint.KEY in earlier.storage.notes) == (earlier_rolls == 40)
    rolls = earlier.rolls

    tab = start_badly(earlier.storage).play_example("fringe", "Bob").roll()
    latest = tab.app.current.roll
    tab.mend()
    assert tab.app.current.roll == latest
    assert tab.rolls == [*rolls, latest]
    assert tab.names == ["Ann", "Bob"]
    assert tab.restart().app.library.world == tab.app.library.world


def test_an_untouched_tab_goes_to_where_the_user_left_off(start_badly):
    prompt = campaign_tab().restart()
    tab = start_badly(prompt.storage).mend()
    assert tab.app.current.table == prompt.app.current.table
    assert tab.app.current.sheet.name == "Ann"


def test_a_link_keeps_its_dice_and_gains_the_campaign(start_badly):
    earlier = campaign_tab()
    tab = start_badly(earlier.storage, "game=order-chaos&order=5&pain=7")
    sizes = tab.sizes
    assert tab.mend().sizes == sizes
    assert tab.app.current.campaign.name == "Night City"


def test_preferences_are_merged(start_badly):
    storage = Tab().do("components.preferences.theme", value="dark").storage
    tab = start_badly(storage)
    tab.app.library.records.put(PREFS, PREFS.name, tab.app.library.prefs._replace(sound=True))
    prefs = tab.mend().restart().app.library.prefs
    assert (prefs.theme, prefs.sound) == ("dark", True)


def test_a_table_keeps_its_campaign_roller_and_terms(start_badly):
    earlier = Tab().do("campaign.choosing.create", name="Night City", game="fringe")
    earlier.play_example("fringe").add_term("Rope", "2")
    tab = start_badly(earlier.storage).do("table.pools.game", value="fringe").add_term("Torch", "1").mend()
    for each in (tab, tab.restart()):
        assert each.app.current.campaign.name == "Night City"
        assert each.app.current.table.roller_id == earlier.character
        assert ("Rope", 2) in each.terms
        assert "Torch" in str(each.storage.records["table:fringe"])


def test_a_newer_releases_record_is_not_overwritten(start_badly):
    storage = Tab().roll().storage
    newer = storage.records["prefs"] = {"id": "prefs", "kind": "prefs", "format": 99, "data": {}}
    start_badly(storage).do("components.preferences.theme", value="dark").mend()
    assert storage.records["prefs"] == newer


def test_earlier_steps_can_still_be_undone(start_badly):
    earlier = campaign_tab()
    earlier.do("characters.page.delete", character=earlier.character)
    tab = start_badly(earlier.storage)
    tab.do("characters.page.delete", character=tab.add_example("fringe", "Bob"))
    assert tab.mend().undo().undo().names == ["Ann", "Bob"]


def test_joining_again_meanwhile_does_not_replace_the_stored_key():
    master, ann = table_of("Ann")
    person = ann.person
    ann.close()
    ann.storage.trouble = "slow"
    again = ann.another_tab().join_table(master.invite, "Ann")
    ann.storage.trouble = ""
    again.sync().network.wait(5)
    assert again.app.connection.session.membership.person == person
    assert again.reload().person == person


def test_format_1_is_migrated_once_storage_answers(start_badly):
    prompt = Tab("", Storage(earlier=saves_of_format_1()))
    tab = start_badly(Storage(earlier=saves_of_format_1())).play_example("fringe", "Zed").roll()
    latest = tab.app.current.roll
    later = tab.mend().restart()
    assert later.names == [*prompt.names, "Zed"]
    assert later.rolls == [*prompt.rolls, latest]
    assert later.app.library.prefs.theme == "dark"


def test_a_read_that_fails_later_is_reported_and_tried_again():
    tab = TimedTab().go("characters")
    Tab("", tab.storage).add_example("fringe", "Bob")
    tab.storage.unreadable = True
    assert "could not be read" in tab.sync().text
    assert "Bob" in tab.mend().text
    assert tab.notices == []


def test_a_screen_whose_read_failed_is_read_again():
    tab = TimedTab().roll()
    tab.storage.failing = {"placesBefore"}
    assert tab.go("log").notices == ["trouble"]
    assert "1 roll in the log" in tab.mend().text


def test_a_write_that_fails_is_tried_again_without_another_change():
    tab = TimedTab()
    tab.storage.trouble = "failed"
    assert tab.roll().end_pause().notices == ["trouble"]
    assert len(tab.mend().rolls) == 1
    assert tab.notices == []
