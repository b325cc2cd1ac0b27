"""Everything is in the campaign that it names, whichever campaigns come and go beside it."""

import pytest

from counterpool.formats.catalog import list_games
from support.controls import buttons
from support.scenes import WIN_BY_3, WIN_BY_CHAOS, Table


def campaign(name, *party, tab=None):
    return (tab or Table()).do("campaign.choosing.create", name=name, game="order-chaos").gather(*party)


def parties(tab):
    """The names in each campaign's party, and under "" those in none."""
    library, game = tab.app.library, tab.app.current.game
    names = {"": ""} | {key: each.name for key, each in library.campaigns.all().items()}
    found = {name: sorted(map(library.name, library.campaigns.party_ids(key, game))) for key, name in names.items()}
    return {name: party for name, party in found.items() if name or party}


@pytest.mark.parametrize("is_open", [True, False])
def test_deleting_a_house_rule_returns_its_campaign_to_the_base_game(is_open):
    tab = campaign("Mondays", "Ann").start_scene()
    mondays, recap = tab.app.current.campaign_id, tab.throws(tab.party[0], WIN_BY_3).recap("campaign")
    house_rule = tab.do("games.editor.begin", game="order-chaos").do("games.editor.save").app.current.game.id
    if not is_open:
        tab.do("table.pools.game", value="fringe")
    tab.do("games.page.delete", game=house_rule).do("campaign.choosing.choose", value=mondays)
    assert tab.app.current.campaign.game == "order-chaos"
    assert parties(tab) == {"Mondays": ["Ann"]}
    assert tab.recap("campaign") == recap


@pytest.mark.parametrize("has_joined", [False, True])
def test_a_backups_campaign_stands_beside_the_phones_own(has_joined):
    phone = campaign("Mondays")
    if has_joined:
        phone = Table().open(phone.shared("components.share.campaign")).do("sharing.campaign_links.join")
    phone.gather("Ann").restore(campaign("Fridays", "Bo").backup())
    assert parties(phone) == {"Mondays": ["Ann"], "Fridays": ["Bo"]}
    assert phone.app.library.entities.contested() == []


def test_a_challenge_and_its_replies_stay_in_their_campaign():
    tab = campaign("Mondays")
    mondays, link = tab.app.current.campaign_id, tab.challenge_link(name="The bridge", number="4")
    campaign("Fridays", tab=tab.do("shell.nav.close"))
    assert buttons(tab.go("master"), "campaign.challenge.select") == []
    tab.paste(Table().open(link).do("table.pools.who", value="Dee").roll().send())
    assert [roll.context.campaign for roll in tab.rolls] == [mondays]
    assert "Dee" not in tab.recap("campaign")
    assert "Dee" in tab.do("campaign.choosing.choose", value=mondays).recap("campaign")


def test_a_deleted_campaigns_characters_are_in_none_and_no_later_campaign_takes_them():
    tab = campaign("Fridays", "Bo", tab=campaign("Mondays", "Ann")).do("campaign.choosing.delete")
    assert parties(tab) == {"": ["Bo"], "Mondays": ["Ann"]}
    assert parties(campaign("Sundays", tab=tab)) == {"": ["Bo"], "Mondays": ["Ann"], "Sundays": []}


def test_a_debt_shows_only_at_its_own_games_table():
    tab = Table().gather("Ann").do("campaign.settings.corruption", value="on")
    assert buttons(tab.throws(tab.party[0], WIN_BY_CHAOS), "components.debts.take")
    assert buttons(tab.do("table.pools.game", value="blades"), "components.debts.take") == []


def test_other_dice_show_only_in_their_own_games_tray():
    tab = Table(wide=True).play_example("fringe").do("components.notation.throw", dice="2d6+3")
    damage = tab.app.current.roll.id
    assert [each.data["roll"] for each in buttons(tab.roll(), "table.tray.show")][1:] == [damage]
    assert buttons(tab.do("table.pools.game", value="vampire-5"), "table.tray.show") == []


def test_trying_every_game_makes_no_campaign():
    tab = Table()
    for game in list_games():
        tab.do("table.pools.game", value=game).play_example(game).roll().go("campaign")
    assert len(tab.rolls) == len(list_games())
    assert tab.app.library.campaigns.all() == {}


def test_starting_a_scene_makes_a_campaign_of_what_was_in_none():
    tab = Table().gather("Ann").go("table").roll().start_scene()
    assert [sheet.name for sheet in tab.app.current.party.values()] == ["Ann"]
    assert [roll.context.campaign for roll in tab.rolls] == list(tab.app.library.campaigns.all())


def test_two_players_with_the_unchanged_example_are_two_people():
    master, players = Table().start_scene(clock="12"), [Table(seed=seed).gather("") for seed in (2, 3)]
    master.paste(*("#" + tab.shared("components.share.character", character=tab.party[0]) for tab in players))
    call = master.call()
    master.paste(*(tab.join(call).type_pools(**WIN_BY_3).send() for tab in players))
    assert master.names == ["The detective"] * 2
    assert master.levels(master.foe) == {"Clock": 6}


def test_an_empty_party_does_not_roll_with_a_deleted_campaigns_characters():
    tab = campaign("Mondays", "Ann", tab=campaign("Fridays")).do("campaign.choosing.delete")
    [fridays] = tab.app.library.campaigns.all()
    tab.do("campaign.choosing.choose", value=fridays).start_scene().do("scenes.everyone.roll")
    assert tab.rolls == []


def test_rolls_are_in_no_campaign_again_when_joining_one_is_undone():
    tab = Table().gather("Ann").go("table").roll()
    tab.open(campaign("Mondays").shared("components.share.campaign")).do("sharing.campaign_links.join").undo()
    assert tab.app.current.has_roll(tab.rolls[0])
    assert campaign("Mine", tab=tab).rolls[0].context.campaign == tab.app.current.campaign_id


@pytest.mark.parametrize("has_rolled", [False, True])
def test_a_new_phone_opens_the_campaign_that_it_restores(has_rolled):
    phone = Table().do("table.pools.size", pool="pain", value="2").roll() if has_rolled else Table()
    assert phone.restore(campaign("Mondays", "Ann").backup()).app.current.campaign.name == "Mondays"


def test_going_back_to_before_a_campaign_was_made_stays_in_it():
    tab = Table().go("log")
    place = tab.history[-1]
    campaign("Mondays", tab=tab)
    assert Table(storage=tab.storage, **place).app.current.campaign.name == "Mondays"
