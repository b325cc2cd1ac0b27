"""Every die has an owner, and goes when its owner does."""

import pytest

from counterpool.play.table.setup import Owner
from counterpool.words.rolls import headline
from support.controls import buttons
from support.tab import Tab

ACROBATICS, BAD_KNEE, ROPE, AGILITY = "4", "7", "8", "1"
KEEN_EYE, OLD_HAND = "1", "2"
NUMBERS_ONLY = ""


class Party:
    def __init__(self, game):
        self.tab = Tab(f"game={game}")
        self.ann = self.tab.add_example(game, "Ann")
        self.bo = self.tab.add_example(game, "Bo")
        self.tab.do("table.party.play", character=self.ann)

    def join(self, role, character, *traits):
        picks = {f"pick-{trait}": "on" for trait in traits}
        return self.tab.do("table.participants.join", role=role, character=character, **picks)


@pytest.fixture
def party():
    return Party("fringe")


def new_fringe_table():
    return Tab().do("table.pools.game", value="fringe")


def challenge_link(number):
    return Tab("game=fringe").go("master").challenge_link(name="Cliff", number=number)


def face(tab, name, number):
    tab.do("campaign.opponents.add", name=name, number=number)
    [key] = [key for key, foe in tab.app.current.saved_opponents.items() if foe.name == name]
    return tab.do("table.party.face", opponent=key)


def test_nobody_opposes_their_own_roll(party):
    tab = party.tab.pick(AGILITY, ACROBATICS)
    party.join("oppose", party.bo, AGILITY, ACROBATICS)
    assert tab.sizes == (4, 4)

    tab.choose_roller(party.bo).pick(AGILITY, ACROBATICS)
    assert tab.app.current.setup.rival == ""
    assert tab.sizes == (4, 0)

    party.join("oppose", party.ann, AGILITY, ACROBATICS)
    assert tab.sizes == (4, 4)
    assert headline(tab.type_dice("4444 v 4441").app.current.roll) == "Bo wins by 1"


def test_nobody_helps_their_own_roll(party):
    assert party.join("help", party.bo, ROPE).terms == [("Bo helps", 2)]
    assert party.tab.choose_roller(party.bo).terms == []


def test_helping_again_does_not_help_twice(party):
    party.join("help", party.bo, ROPE)
    assert party.join("help", party.bo, ACROBATICS).terms == [("Bo helps", 3)]


def test_nobody_helps_and_opposes_at_once(party):
    party.join("help", party.bo, ROPE)
    assert party.join("oppose", party.bo, ROPE).terms == [("Bo: Rope", -2)]
    assert party.join("help", party.bo, ROPE).terms == [("Bo helps", 2)]


def test_a_new_opponent_replaces_the_old_ones_dice(party):
    tab = party.join("oppose", party.bo, ACROBATICS)
    assert tab.do("table.participants.join", role="oppose", name="Cy", number="2").terms == [("Cy", -2)]
    assert face(tab, "Cliff", "4").sizes == (0, 4)
    assert tab.app.current.setup.rival == ""
    assert party.join("oppose", party.bo, ROPE).sizes == (0, 2)


def test_a_contest_ends_with_its_last_term(party):
    tab = party.join("oppose", party.bo, AGILITY, ROPE)
    assert tab.edit_term("Bo: Rope").do("table.terms.remove").app.current.setup.rival == "Bo"
    assert tab.edit_term("Bo: Agility").do("table.terms.remove").app.current.setup.rival == ""
    assert headline(tab.type_dice("4 v 1").app.current.roll) == "Success by 1"


@pytest.mark.parametrize("by_way_of", [[], [NUMBERS_ONLY]], ids=["straight", "by bare numbers"])
def test_picks_and_one_offs_stay_with_their_character(party, by_way_of):
    tab = party.tab.pick(BAD_KNEE).add_term("Wounded", "-2")
    for roller_id in [*by_way_of, party.bo]:
        assert tab.choose_roller(roller_id).terms == []
    assert tab.restart().choose_roller(party.ann).terms == [("Bad knee", -1), ("Wounded", -2)]


@pytest.mark.parametrize("by_way_of", [[], [NUMBERS_ONLY]], ids=["straight", "by bare numbers"])
def test_talents_and_temporary_dice_stay_with_their_character(by_way_of):
    party = Party("order-chaos")
    tab = party.tab.pick(KEEN_EYE, OLD_HAND).do("table.pools.size", pool="chaos", value="4")
    anns = tab.app.current.setup
    for roller_id in [*by_way_of, party.bo]:
        assert tab.choose_roller(roller_id).app.current.setup.bonus == 0
    assert tab.app.current.setup.sizes["stat"] == 2
    assert tab.app.current.setup.sizes["chaos"] == 0
    assert tab.choose_roller(party.ann).app.current.setup == anns


def test_a_one_off_shows_whose_it_is_and_can_change_hands(party):
    tab = party.tab.add_term("Dark", "-1", Owner.CIRCUMSTANCES).add_term("Wounded", "-2")
    assert "Wounded Ann −2" in tab.text
    assert "Dark Circumstances −1" in tab.text
    tab.edit_term("Wounded").do("table.terms.change", name="Smoke", number="-2", belongs=Owner.CIRCUMSTANCES)
    assert tab.choose_roller(party.bo).terms == [("Dark", -1), ("Smoke", -2)]


@pytest.mark.parametrize(
    "first",
    [
        lambda tab: tab,
        lambda tab: tab.do("table.pools.name", value="Cross the bridge"),
        lambda tab: tab.do("table.pools.name", value="Cross the bridge").reload(),
        lambda tab: tab.roll(),
        lambda tab: tab.go("lab").go("table"),
        lambda tab: tab.go("log").back(),
        lambda tab: tab.restart(),
        lambda tab: tab.do("table.terms.total", pool="failure", value="0"),
        lambda tab: tab.open(challenge_link("0")),
    ],
    ids=["nothing", "name", "name and reload", "roll", "lab", "back", "restart", "other pool", "challenge"],
)
def test_terms_replace_the_starting_dice_whatever_came_first(first):
    tab = first(new_fringe_table())
    for number in ("+1", "+3", "+2", "−3"):
        tab.add_term("", number)
    assert tab.sizes == (6, 3)


@pytest.mark.parametrize(
    "with_difficulty_3",
    [
        lambda tab: tab.add_term("Difficulty", "-3"),
        lambda tab: tab.do("table.terms.total", pool="failure", value="3"),
        lambda tab: face(tab, "Wall", "3"),
    ],
    ids=["term", "number", "saved"],
)
def test_a_saved_difficulty_replaces_the_last(with_difficulty_3):
    tab = with_difficulty_3(new_fringe_table().add_term("Rope", "2"))
    assert tab.sizes == (2, 3)
    assert face(tab, "Cliff", "4").sizes == (2, 4)


def test_a_tapped_difficulty_says_which_terms_it_replaces(party):
    tab = party.tab.add_term("Cliff", "-2", Owner.DIFFICULTY).do("table.pools.against", value="4")
    assert "Difficulty 4 takes the place of Cliff" in tab.text
    assert tab.undo().terms == [("Cliff", -2)]


def test_an_update_tells_a_stat_from_a_talent_of_the_same_name():
    giver = Tab().play_example("order-chaos")
    giver.edit(giver.character).do("characters.sheet.trait_name", trait=KEEN_EYE, value="Power")
    taker = Tab(giver.shared("components.share.character", character=giver.character)).do(
        "sharing.imported_characters.keep"
    )
    giver.do("characters.sheet.rating", rating="stats/Power", value="5")
    assert "Power 2 → Power 5" in taker.open(giver.shared("components.share.character", character=giver.character)).text


def test_a_saved_difficulty_leaves_the_rollers_own_disadvantages(party):
    assert face(party.tab.pick(BAD_KNEE), "Cliff", "4").sizes == (0, 5)


def test_a_challenges_banner_gives_the_challenges_difficulty(party):
    tab = party.tab.open(challenge_link("4")).pick(BAD_KNEE).add_term("Wounded", "-2")
    assert tab.sizes == (0, 7)
    assert "You are asked to roll: Cliff, difficulty −4." in tab.text


def test_a_visitors_dice_do_not_answer_my_challenge(party):
    tab = Tab(party.tab.pick(ACROBATICS).add_term("Wounded", "-2").shared("components.share.setup"))
    tab.do("table.participants.join", role="help", name="Cy", number="1")
    tab = tab.restart()
    assert ("Wounded", -2) in tab.terms
    assert tab.open(challenge_link("4")).terms == []


def test_a_helper_who_came_by_link_does_not_help_themselves_or_twice(party):
    link = party.join("help", party.bo, ROPE).shared("components.share.setup")
    party.tab.open(link)
    assert party.join("help", party.bo, AGILITY).terms == [("Bo helps", 1)]
    assert party.tab.open(link).choose_roller(party.bo).terms == []


def test_undo_does_not_set_anyone_against_themselves(party):
    tab = party.join("oppose", party.bo, ROPE).do("table.participants.end_contest").choose_roller(party.bo).undo()
    assert tab.app.current.setup.rival == ""
    assert "is the one rolling" in tab.do("table.participants.join", role="oppose", name="Bo", number="1").app.ui.error


def test_a_second_tab_leaves_other_characters_choices_alone(party):
    other = party.tab.restart().choose_roller(party.bo)
    party.tab.pick(ACROBATICS)
    other.sync().pick(ROPE).roll()
    assert other.restart().choose_roller(party.ann).terms == [("Acrobatics", 3)]
    assert other.choose_roller(party.ann).terms == [("Acrobatics", 3)]


def test_back_neither_forgets_choices_nor_returns_spent_dice():
    tab = Tab().play_example("order-chaos").do("table.pools.size", pool="chaos", value="3").go("log").go("table")
    after = tab.roll().pick(OLD_HAND).app.current.setup
    assert tab.back().back().app.current.setup == after


def test_back_undoes_following_a_link(party):
    assert party.tab.pick(ROPE).open("game=fringe&success=9").back().terms == [("Rope", 2)]


def test_deleting_the_opponent_faced_leaves_its_latest_number(party):
    tab = face(party.tab, "Wall", "3")
    wall = tab.app.current.table.opposition.opponent
    tab.do("scenes.opponents.renumber", opponent=wall, value="6")
    assert tab.do("scenes.opponents.remove", opponent=wall).sizes == (0, 6)


def test_updating_a_character_updates_their_house_rules_too():
    giver = Tab().do("games.editor.begin", game="order-chaos").do("games.editor.save")
    game = giver.app.current.game.id
    link = giver.play_example(game).shared("components.share.character", character=giver.character)
    taker = Tab(link).do("sharing.imported_characters.keep").do("campaign.settings.corruption", value="on")
    giver.do("games.editor.begin", game=game).do("games.editor.change", path="pools.0.name", value="Law")
    taker.open(giver.do("games.editor.save").shared("components.share.character", character=giver.character))
    assert "are updated too" in taker.text
    assert taker.do("sharing.imported_characters.update").app.library.games.own() == [giver.app.current.game]
    assert len(taker.type_dice("1/1/6 v 1").debts) == 1


def test_a_new_trait_never_inherits_a_deleted_ones_place(party):
    tab = party.tab.pick(ROPE).edit(party.ann).do("characters.sheet.remove_trait", trait=ROPE)
    tab.do("characters.sheet.add_line", list="skill", name="Swim", number="5")
    assert tab.terms == []
    assert ("Swim", 5) not in tab.do("table.party.recall", name="Climb with rope").terms


def test_a_deleted_character_takes_their_dice_away(party):
    tab = party.join("oppose", party.bo, ACROBATICS).pick(BAD_KNEE)
    assert tab.do("characters.page.delete", character=party.bo).terms == [("Bad knee", -1)]
    assert tab.app.current.setup.rival == ""
    assert tab.do("characters.page.delete", character=party.ann).terms == []


def test_renaming_a_pool_keeps_the_characters_values():
    tab = Tab().do("games.editor.begin", game="order-chaos").do("games.editor.save")
    game = tab.app.current.game.id
    tab.play_example(game).edit(tab.character).do("characters.sheet.pool", pool="order", value="5")
    tab.do("games.editor.begin", game=game).do("games.editor.change", path="pools.0.name", value="Law")
    tab.do("games.editor.save")
    assert tab.app.current.setup.game.pools[0].name == "Law"
    assert tab.sizes[0] == 5


def test_a_newer_version_of_a_character_is_an_update_and_not_a_twin():
    giver = Tab().play_example("fringe")
    taker = Tab(giver.shared("components.share.character", character=giver.character)).do(
        "sharing.imported_characters.keep"
    )
    giver.edit(giver.character).do("characters.sheet.rename", value="Vex")
    giver.do("characters.sheet.trait_value", trait=ACROBATICS, value="5")

    taker.open(giver.shared("components.share.character", character=giver.character))
    assert buttons(taker, "sharing.imported_characters.update")
    assert taker.do("sharing.imported_characters.update").names == ["Vex"]
    assert taker.pick(ACROBATICS).terms == [("Acrobatics", 5)]
