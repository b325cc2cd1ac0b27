"""What a scene holds besides dice: attempts, lines of story, the campaign's clocks and colours."""

import re

import pytest

from counterpool.formats.links.link_content import open_link
from support.controls import buttons, press
from support.groups import ByLink, id_of
from support.live import table_of
from support.scenes import LOSE_BY_2, WIN_BY_3, Table, text_of


@pytest.fixture
def tab():
    return Table().gather("Ann", "Bo").start_scene(clock="24")


def tell(tab, text):
    return tab.do("components.story_lines.add", text=text)


def add_clock(tab, name, size="2", **options):
    """Gives its id."""
    tab.do("components.clocks.edit").do("components.clocks.save", name=name, size=size, **options)
    return list(tab.app.library.campaigns.clocks(tab.app.current.campaign_id))[-1]


def fill(tab, clock, boxes):
    return tab.do("components.tracks.fill", holder=clock, track="clock", boxes=boxes)


def in_order(text, *parts):
    return sorted(parts, key=text.index) == list(parts)


def test_each_character_has_their_own_attempt_for_one_roll(tab):
    ann, bo = tab.party
    tab.do("campaign.settings.harm", value="24").do("scenes.everyone.attempt", character=ann, value="Kicks")
    tab.go("table").choose_roller(bo).do("table.pools.name", value="Lies").show_scene().do("scenes.everyone.roll")
    assert [roll.setup.name for roll in tab.rolls] == ["Kicks", "Lies"]
    assert [roll.setup.name for roll in tab.undo().do("scenes.everyone.roll").rolls[-2:]] == ["Kicks", "Lies"]
    assert {roll.setup.name for roll in tab.do("scenes.everyone.roll").rolls[-2:]}.isdisjoint(["Kicks", "Lies"])


def test_lines_stand_between_the_rolls_in_the_scene_and_in_the_story(tab):
    tell(tab, "Rain.").throws(tab.party[0], WIN_BY_3)
    tell(tab, "A <b>shot</b>.").throws(tab.party[1], LOSE_BY_2)
    story = text_of(tab.show_scene().regions["screen"].partition('id="scene-story"')[2])
    assert in_order(story, "Failure by 2", "A <b>shot</b>.", "Success by 3", "Rain.")
    for span in ("", "campaign", tab.scene):
        assert in_order(Table(storage=tab.storage).recap(span), "Rain.", "Success by 3", "shot", "Failure by 2")
    assert "<b>" not in tab.recap(language="html")


def test_a_line_can_be_reworded_left_out_deleted_and_brought_back(tab):
    press(tell(tab, "Rian."), "components.story_lines.edit")
    [line] = tab.app.library.campaigns.lines_in(tab.scene)
    assert "Rain." in tab.do("components.story_lines.reword", line=line, text="Rain.").recap()
    assert "Rain." not in tab.do("campaign.recap.include", line=f"line-{line}", value="").recap()
    assert "Rain." not in tab.show_scene().do("components.story_lines.delete", line=line).text
    assert "Rain." in tab.undo().text
    assert "cannot be empty" in tell(tab, "  ").app.ui.error


def test_lines_and_clocks_keep_to_their_campaign_and_go_into_backups(tab):
    add_clock(tell(tab, "Rain."), "Dawn")
    restored = Table().restore(tab.backup())
    assert "Rain." in restored.recap()
    assert "Dawn 0 of 2" in restored.go("campaign").text
    tab.do("campaign.choosing.create", name="Other", game="order-chaos")
    assert not re.search("Rain|Dawn", tab.text + tab.recap("campaign"))


def test_anyone_at_a_live_table_can_add_a_line_but_changes_only_their_own():
    master, ann, bo = table_of("Ann", "Bo")
    tell(master.start_scene(), "Rain.").network.wait(5)
    tell(ann, "I run.").network.wait(5)
    for phone, editable in ((master, 2), (ann, 1), (bo, 0)):
        phone.do("scenes.page.show", scene=master.scene)
        assert in_order(phone.text, "Ann’s hero I run.", "Rain.")
        assert len(buttons(phone, "components.story_lines.edit")) == editable
    for line in master.app.library.campaigns.lines_in(master.scene):
        assert "only your own" in bo.do("components.story_lines.delete", line=line).app.ui.error
        master.do("components.story_lines.delete", line=line).network.wait(5)
    assert ann.app.library.campaigns.lines_in(master.scene) == {}


def test_a_players_line_comes_with_their_next_reply_and_only_once():
    group = ByLink("Ann").start_scene()
    master, ann = group.master, group.players["Ann"]
    group.call()
    tell(ann, "I run.")
    group.answer("Ann", WIN_BY_3)
    group.play_round(Ann=LOSE_BY_2)
    assert in_order(master.recap(), "Ann: I run.", "Success by 3", "Failure by 2")
    [line] = master.app.library.campaigns.lines_in(group.scene)
    assert "I run" not in master.do("components.story_lines.delete", line=line).paste(*group.chat).recap()


def test_a_finished_clock_leads_the_story_unless_it_is_hidden(tab):
    tab.throws(tab.party[0], WIN_BY_3)
    seen, hidden = add_clock(tab, "Dawn"), add_clock(tab, "The raid", hidden="on")
    assert fill(tab, seen, 1).said[-1] == "Dawn: 1 of 2."
    assert "Dawn" not in tab.recap()
    recap = fill(fill(tab, seen, 1), hidden, 2).recap()
    assert in_order(recap, "Turning points", "The clock “Dawn” filled.", "## The docks")
    assert "raid" not in recap
    card = Table().open(tab.call()).text
    assert ("Dawn 2 of 2" in card, "raid" in card) == (True, False)


def test_a_hidden_clock_reaches_a_live_table_as_it_is_when_revealed():
    master, ann = table_of("Ann")
    clock = add_clock(master, "The mayor did it", "4", hidden="on")
    fill(master, clock, 2).network.wait(5)
    master.do("components.clocks.edit", clock=clock).do("components.clocks.save", name="A plot", size="4", filled="2")
    fill(master, clock, 1).network.wait(5)
    assert "A plot 3 of 4" in ann.go("campaign").text
    assert "mayor" not in str(master.network.traffic)
    assert not buttons(ann, "components.tracks.fill")


def test_a_colour_follows_each_character_through_the_scene_and_the_story(tab):
    colours = {tab.app.library.name(key): tab.app.library.colour(key) for key in tab.party}
    assert len(set(colours.values())) == 2
    tab.do("scenes.everyone.roll")
    named = r'name c-(\w+)">(?:<bdi>)?(\w+)<'
    for screen in (tab.regions["screen"], tab.do("campaign.recap.show").regions["screen"]):
        assert {name: colour for colour, name in re.findall(named, screen)} == colours


def test_a_colour_follows_a_character_into_the_feed():
    master, ann = table_of("Ann")
    ann.go("table").roll().network.wait(5)
    colour = master.app.library.colour(id_of(master, "Ann’s hero"))
    assert f'name c-{colour}"><bdi>Ann’s hero' in master.go("table").regions["screen"]


def test_a_second_throw_is_taken_from_the_scene():
    tab = Table().gather("Ann", "Bo", game="year-zero").start_scene(number="1", clock="24").do("scenes.everyone.roll")
    assert tab.text.count("Push?") == 2
    press(press(tab, "scenes.results.show"), "components.second_throws.take")
    assert [len(roll.throws) for roll in tab.rolls] == [2, 1]
    assert (tab.app.ui.route, tab.text.count("Push?")) == ("scene", 1)


def test_a_message_does_not_stay_into_the_next_scene():
    master, ann = table_of("Ann")
    master.start_scene(clock="3").network.wait(5)
    ann.go("table").type_pools(**WIN_BY_3).network.wait(5)
    assert "clock is full" in ann.regions["message"]
    master.show_scene().do("scenes.page.end").start_scene("The pier").network.wait(5)
    assert text_of(ann.regions["message"]) == "The pier"


def test_a_line_whose_reply_went_missing_comes_with_one_in_the_next_scene():
    group = ByLink("Ann").start_scene()
    first_scene, ann = group.scene, group.players["Ann"]
    group.call()
    tell(ann, "I run.")
    group.roll("Ann", WIN_BY_3)
    group.start_scene("The roof").play_round(Ann=WIN_BY_3)
    assert [line.text for line in group.master.app.library.campaigns.lines_in(first_scene).values()] == ["I run."]
    group.play_round(Ann=WIN_BY_3)
    assert open_link(group.chat[-1].partition("cp.link=")[2]).lines == ()


def test_a_rolls_name_does_not_pass_to_the_characters_in_a_scene(tab):
    tab.go("table").choose_roller("").do("table.pools.name", value="Guard peeks").show_scene()
    assert all("Guard" not in roll.setup.name for roll in tab.do("scenes.everyone.roll").rolls)


def test_rolls_tell_only_the_boxes_that_a_clock_had_room_for():
    tab = Table().gather("Ann", "Bo").start_scene(clock="4")
    for character in tab.party:
        tab.throws(character, WIN_BY_3)
    assert re.findall(r"clock \+\d", tab.recap()) == ["clock +3", "clock +1"]


def test_a_line_between_two_evenings_opens_the_later_one(tab):
    for hours, step in [(0, "roll"), (12, "line"), (16, "roll")]:
        tab.app.ui.now = lambda hours=hours: f"2026-02-01T{hours:02}:00:00+00:00"
        tell(tab, "Dawn breaks.") if step == "line" else tab.throws(tab.party[0], WIN_BY_3)
    assert "Dawn breaks." in tab.recap("")
    assert "Dawn breaks." not in tab.recap("evening-2")


def test_fringes_example_difficulty_goes_when_a_character_sits_down():
    tab = Table().do("table.pools.game", value="fringe")
    assert ("Cliff", -3) in tab.terms
    assert ("Cliff", -3) not in tab.play_example("fringe").terms


def test_a_player_with_no_sheet_answers_as_a_member_of_the_party(tab):
    ann = tab.party[0]
    tab.do("scenes.everyone.attempt", character=ann, value="Kicks")
    player = Table(seed=5).open(tab.call())
    assert "Who are you? Ann Bo Someone else" in player.text
    setup = press(player, "sharing.campaign_links.join_scene").app.current.setup
    assert (setup.who, setup.name, setup.sizes["chaos"]) == ("Ann", "Kicks", 0)
    tab.paste(player.type_pools(**LOSE_BY_2).send())
    assert ([roll.character for roll in tab.rolls], tab.levels(ann)) == ([ann], {"Harm": 2})


def test_a_scene_says_whose_clock_was_filled_and_offers_to_end_once_all_are_beaten():
    tab = Table().gather("Ann").start_scene(clock="3")
    tab.do("scenes.opponents.begin").do("scenes.opponents.add", name="Thug", number="5", clock="3")
    text = tab.throws(tab.party[0], WIN_BY_3).show_scene().text
    assert all(words in text for words in ("Boss Pain 5 Beaten", "Boss’s clock +3", "vs Thug", "Ask for a roll"))
    dock = tab.throws(tab.party[0], WIN_BY_3).show_scene().regions["screen"].partition('id="dock"')[2]
    assert "End the scene" in dock
