"""A scene that goes out as a link, and the replies that come back in a chat."""

import pytest

from counterpool.formats.links.chat import LONGEST_LINE
from support.controls import press
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS, Table


@pytest.fixture
def master():
    return Table().do("campaign.settings.corruption", value="on").start_scene()


def player(name, master=None, **options):
    """With a game master, their sheet has been sent."""
    tab = Table(**options).gather(name)
    if master:
        master.paste("#" + tab.shared("components.share.character", character=tab.party[0]))
    return tab


def sheet_of(tab, name):
    [sheet] = [sheet for sheet in tab.app.library.characters().values() if sheet.name == name]
    return sheet


def test_a_chat_is_filed_by_scene_round_and_log_however_often_it_is_pasted(master):
    ann, bo, chat = player("Ann", master), player("Bo"), []
    for faces in (LOSE_BY_2, WIN_BY_3):
        chat.append(f"GM: https://example.org/#{(call := master.call())}")
        chat += [f"[20:15] {tab.join(call).type_pools(**faces).send()} wish me luck" for tab in (ann, bo)]
    master.paste(*reversed(chat))
    assert master.app.ui.toast.text == "4 links: 4 added. Bo joined the party. Boss’s clock is full."
    assert master.grid == {1: ["Failure by 2 Pain Harm +2"] * 2, 2: ["Success by 3 Order Clock +3"] * 2}
    assert [sheet_of(master, name).tracks[0].filled for name in ("Ann", "Bo")] == [2, 2]
    facts = len(master.storage.facts)
    assert Table(storage=master.storage).paste(*chat).app.ui.toast.text == "4 links: 4 here already."
    assert (len(master.storage.facts), len(master.rolls)) == (facts, 4)


def test_only_a_second_answer_to_the_same_call_is_flagged_and_it_fills_nothing(master):
    ann = player("Ann", master).join(master.call())
    master.paste(ann.type_pools(**LOSE_BY_2).send(), ann.type_pools(**WIN_BY_3).send())
    assert master.grid == {1: ["Failure by 2 Pain Harm +2 Success by 3 Order Not counted: Repeat answer"]}
    assert master.levels(master.foe) == {"Clock": 0}
    ann.join(master.shared("scenes.links.scene"))
    master.do("shell.nav.close").paste(ann.type_pools(**WIN_BY_3).send(), ann.type_pools(**WIN_BY_3).send())
    assert [master.grid[number] for number in (2, 3)] == [["Success by 3 Order Clock +3"]] * 2


def test_a_reply_brings_the_sheets_changes_once(master):
    ann = player("Ann", master)
    ann.do("characters.sheet.rating", rating="stats/Power", value="5").join(master.call()).do(
        "table.pools.stat", stat="Power"
    )
    press(ann.type_pools(**WIN_BY_CHAOS), "components.debts.take")
    first = ann.send()
    master.paste(first).paste(first)
    assert (sheet_of(master, "Ann").pools, sheet_of(master, "Ann").stats["Power"]) == ({"order": 2, "chaos": 1}, 5)
    assert master.debts == []
    second = ann.undo().join(master.call()).type_pools(**LOSE_BY_2).send()
    assert sheet_of(master.paste(first, second), "Ann").pools == {"order": 3, "chaos": 0}


def test_a_price_that_both_pay_is_paid_once(master):
    ann = player("Ann", master).join(master.call())
    press(master.paste(ann.type_pools(**WIN_BY_CHAOS).send()), "components.debts.take")
    master.paste(press(ann, "components.debts.take").send())
    assert sheet_of(master, "Ann").pools == sheet_of(ann, "Ann").pools == {"order": 2, "chaos": 1}


def test_the_game_masters_next_link_sets_the_players_tracks_and_an_old_one_does_not(master):
    old, ann = master.call(), player("Ann", master)
    master.paste(ann.join(old).type_pools(**LOSE_BY_2).send())
    press(press(master, "scenes.results.show"), "components.marks.overrule").do("shell.nav.close")
    master.do("components.tracks.fill", holder=master.foe, track="clock", boxes=1)
    ann.join(master.call()).join(old)
    assert (ann.levels(ann.party[0]), ann.levels(master.foe)) == ({"Harm": 1}, {"Clock": 1})


def test_a_reply_against_easier_dice_says_so(master):
    ann = player("Ann", master).join(master.call())
    master.paste(ann.do("table.pools.size", pool="pain", value=1).roll().send())
    assert "Faced Pain 1" in master.grid[1][0]


def test_looking_at_a_scene_saves_nothing_and_a_game_master_is_never_overwritten(master):
    call = master.call()
    visitor = Table(call)
    assert "Round 1: roll against Boss, Pain 5." in visitor.text
    assert visitor.storage.is_empty
    master.do("scenes.page.rename", value="The pier")
    assert master.join(call).app.library.campaigns.scene(master.scene).name == "The pier"
    assert "Give your name" in visitor.do("sharing.campaign_links.join_scene").roll().app.ui.error
    master.paste(visitor.do("table.pools.who", value="Dee").type_pools(**WIN_BY_3, chaos="3 3").send())
    assert master.levels(master.foe) == {"Clock": 3}


def test_a_reply_that_is_opened_is_filed_in_one_tap(master):
    link = player("Ann").join(master.call()).type_pools(**WIN_BY_3).send().partition("#")[2]
    assert "Round 1" in press(master.open(link), "sharing.received.import_reply").text


def test_what_cannot_be_filed_is_named(master):
    line = player("Ann").join(master.call()).roll().send()
    stranger = Table().paste(line, line[:-9], "#cp.link=9abc")
    assert stranger.app.ui.error == (
        "3 links: 1 for a scene or a request that is not run from this device, 1 from a newer version "
        "and 1 cut short or garbled."
    )
    assert stranger.storage.facts == []


def test_a_challenges_replies_reach_the_log():
    master = Table()
    link = master.challenge_link(name="The bridge", number="4")
    master.paste(player("Ann").choose_roller("").open(link).do("table.pools.who", value="Dee").roll().send())
    assert [(roll.setup.who, roll.setup.name) for roll in master.rolls] == [("Dee", "The bridge")]


@pytest.mark.parametrize("game", ["order-chaos", "fringe"])
@pytest.mark.parametrize("is_known", [True, False])
def test_an_ordinary_rolls_line_fits_in_300_characters(game, is_known):
    base = "https://a-long-user-name.github.io/counterpool/"
    master = Table().do("table.pools.game", value=game).do("campaign.settings.setting", value="noir")
    master.start_scene("Trouble at the docks", "Vinnie the Knife")
    tab = Table(base=base).gather("Marguerite Vane", game=game)
    if is_known:
        master.paste("#" + tab.shared("components.share.character", character=tab.party[0]))
    for _ in range(3):
        lines = [tab.join(master.call()).roll().send(), tab.do("components.share.result").field("share-line")]
        assert max(map(len, lines)) <= LONGEST_LINE == 300
        assert all(line.startswith("🎲 Marguerite Vane") for line in lines)
        assert master.paste(lines[0]).rolls[-1].id == tab.app.current.roll.id


def test_the_first_answer_counts_whichever_is_pasted_first(master):
    ann = player("Ann", master).join(master.call())
    first, second = ann.type_pools(**LOSE_BY_2).send(), ann.type_pools(**WIN_BY_3).send()
    master.paste(second).paste(first)
    assert master.grid == {1: ["Failure by 2 Pain Harm +2 Success by 3 Order Not counted: Repeat answer"]}
    assert master.levels(master.foe) == {"Clock": 0}


def test_a_round_that_ends_the_conflict_still_harms_those_who_failed_in_it():
    master = Table().start_scene(clock="3")
    ann, bo, call = player("Ann", master), player("Bo", master), master.call()
    master.paste(ann.join(call).type_pools(**WIN_BY_3).send()).paste(bo.join(call).type_pools(**LOSE_BY_2).send())
    master.paste(bo.join(master.call()).type_pools(**LOSE_BY_2).send())
    assert master.grid == {
        1: ["Success by 3 Order Clock +3", "Failure by 2 Pain Harm +2"],
        2: ["", "Failure by 2 Pain"],
    }


def throw_again(tab, faces):
    return (
        tab.do("table.real.second", kind="game").do("table.real.typed", pool="dice", value=faces).do("table.real.use")
    )


@pytest.mark.parametrize("is_struck", [True, False])
def test_a_second_throw_fills_nothing_for_a_roll_that_does_not_count(is_struck):
    master = Table().do("table.pools.game", value="shadowrun-5").start_scene(number="0")
    ann = Table().gather("Ann", game="shadowrun-5").join(master.call())
    master.paste(ann.type_pools(dice="2 2 2").send())
    if is_struck:
        press(master.show_scene(), "scenes.results.show").do("scenes.results.strike")
    else:
        master.paste(ann.type_pools(dice="2 2 2").send())
    assert "1 added" in master.paste(throw_again(ann, "6 6 6").send()).app.ui.toast.text
    assert master.levels(master.foe) == {"Clock": 0}
    assert ann.levels(master.foe) == {"Clock": ann.app.current.roll.margin if is_struck else 0}


def test_a_sheet_that_is_sent_after_a_roll_is_not_harmed_twice(master):
    ann = player("Ann").join(master.call())
    reply = ann.type_pools(**LOSE_BY_2).send()
    master.paste(reply, "#" + ann.shared("components.share.character", character=ann.party[0]))
    assert sheet_of(master, "Ann").tracks[0].filled == 2


def test_a_newcomers_earlier_replies_are_not_counted_twice(master):
    ann = player("Ann")
    first = press(ann.join(master.call()).type_pools(**WIN_BY_CHAOS), "components.debts.take").send()
    second = ann.join(master.call()).type_pools(**LOSE_BY_2, chaos="3").send()
    third = ann.join(master.call()).type_pools(**WIN_BY_3, chaos="3").send()
    sheet = sheet_of(master.paste(third).paste(first, second), "Ann")
    assert (sheet.pools, sheet.tracks[0].filled) == ({"order": 2, "chaos": 1}, 2)


def test_a_paste_does_not_bring_back_a_deleted_character(master):
    ann = player("Ann")
    chat = ["#" + ann.shared("components.share.character", character=ann.party[0])]
    master.paste(*chat)
    chat.append(ann.join(master.call()).type_pools(**WIN_BY_3).send())
    [copy] = master.paste(*chat).app.library.characters()
    master.do("characters.page.delete", character=copy).paste(*chat)
    assert master.names == []
    assert "1 here already and 1 with a character who was deleted here" in master.app.ui.toast.text


def test_a_result_that_is_shared_and_not_sent_still_finds_its_round(master):
    ann = player("Ann", master).join(master.call()).type_pools(**LOSE_BY_2)
    master.paste("#" + ann.shared("components.share.result")).paste(ann.do("shell.nav.close").send())
    assert master.grid == {1: ["Failure by 2 Pain Harm +2"]}
    assert sheet_of(master, "Ann").tracks[0].filled == 2


def harm_of(tab, name="Ann"):
    [harm] = sheet_of(tab, name).tracks
    return harm.filled, harm.size


def set_harm(tab, filled, size):
    [holder] = tab.app.library.characters()
    return tab.do(
        "components.tracks.save", holder=holder, track="harm", name="Harm", size=str(size), filled=str(filled)
    )


@pytest.fixture
def harmed(master):
    ann = player("Ann", master)
    master.paste(ann.join(master.call()).type_pools(**LOSE_BY_2).send())
    return ann


def test_a_level_that_a_player_types_is_told(master, harmed):
    set_harm(harmed.join(master.call()), 0, 3)
    assert harm_of(master.paste(harmed.type_pools(**WIN_BY_3).send())) == (0, 3)


def test_a_change_that_is_not_yet_sent_outlasts_the_next_call(master, harmed):
    harmed.do("components.tracks.fill", holder=harmed.party[0], track="harm", boxes=-1).join(master.call())
    assert harm_of(harmed) == (1, 3)
    assert harm_of(master.paste(harmed.type_pools(**WIN_BY_3).send())) == (1, 3)
    assert harm_of(harmed.join(set_harm(master, 0, 3).call())) == (0, 3)


def test_what_the_game_master_told_is_not_told_back(master, harmed):
    reply = harmed.join(set_harm(master, 2, 4).call()).type_pools(**WIN_BY_3).send()
    assert harm_of(harmed) == (2, 4)
    assert harm_of(set_harm(master, 1, 5).paste(reply)) == (1, 5)


def test_an_earlier_scenes_link_leaves_the_tracks_and_the_rules_of_a_later_one(master, harmed):
    earlier = master.call()
    set_harm(master, 0, 3).do("campaign.settings.harm", value="5").start_scene("The pier")
    harmed.join(master.call()).join(earlier)
    assert (harm_of(harmed), harmed.app.current.campaign.harm) == ((0, 3), 5)
