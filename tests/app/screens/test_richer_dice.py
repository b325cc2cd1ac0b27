"""More games, second throws, talents and notation, as they are used at the table."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

from counterpool import list_games, load_game
from counterpool.app.services.games import GameService
from counterpool.formats.gamefile import read_game
from support.controls import buttons
from support.samples import SAMPLES
from support.tab import Tab

SALVAGE = (SAMPLES / "game-2.toml").read_bytes()


def with_talent(effect, value=1, *, once=False):
    """The detective, with the talent picked: Order 3, Stat 2 and no Chaos, against Pain 5."""
    tab = Tab().do("campaign.settings.corruption", value="on").play_example("order-chaos")
    tab.edit(tab.character).do("characters.sheet.add_talent", name="Knack", number=value, effect=effect)
    trait = tab.sheet.traits[-1].id
    tab.do("characters.sheet.trait_once", trait=trait, value="on" if once else "")
    return tab.go("table").pick(trait)


def choose(tab, pool, *places):
    for place in places:
        tab.do("components.second_throws.choose", pool=pool, place=place)
    return tab


def throw_real(tab, kind, **faces):
    tab.do("table.real.second", kind=kind)
    for pool, typed in faces.items():
        tab.do("table.real.typed", pool=pool, value=typed)
    return tab.do("table.real.use")


@pytest.mark.parametrize("game", list_games())
@pytest.mark.long
def test_every_game_is_a_full_citizen(game):
    tab = Tab().do("table.pools.game", value=game)
    assert "to succeed" in tab.text
    assert "A worked example" in tab.do("sharing.received.table_game").text
    tab.play_example(game).roll()
    headline = tab.app.current.roll.outcome.name
    setup, result = tab.shared("components.share.setup"), tab.shared("components.share.result")
    assert Tab(setup).sizes == Tab(setup, embedded=True).sizes == tab.sizes
    assert Tab(result, embedded=True).app.current.roll.faces == tab.app.current.roll.faces
    assert re.search(f"A shared result {tab.app.current.roll.setup.who} (· .* )?{headline}", Tab(result).text)
    assert Tab(tab.fragment).sizes == tab.sizes
    assert headline in tab.go("log").text
    assert "embed.html#" in tab.go("builder").do("embeds.builder.shape", value="frame").regions["screen"]

    tab.go("master").challenge(name="Door", number=3)
    player = Tab(tab.field("share-link").partition("#")[2]).do("table.pools.who", value="Ann").roll()
    tab.do("sharing.pasting.paste", chat=f"#{player.shared('components.share.result')}")
    assert "1 reply" in tab.text
    assert tab.objections == []
    assert Tab().restore(tab.backup()).rolls == tab.rolls


def test_games_are_found_by_search_and_those_last_played_come_first():
    tab = Tab().do("table.picker.begin").do("table.picker.search", value="DARK blades")
    assert [button.data["value"] for button in buttons(tab, "table.pools.game")] == ["blades"]
    for game in ("blades", "trophy", "fate", "genesys", "fringe"):
        tab.do("table.pools.game", value=game).roll()
    offered = [button.data["value"] for button in buttons(tab.restart().do("table.picker.begin"), "table.pools.game")]
    assert offered[:6] == ["fate", "fringe", "genesys", "order-chaos", "trophy", "blades"]


def test_a_users_own_game_keeps_an_id_that_has_since_been_built_in():
    tab, own = Tab(), replace(load_game("fringe"), id="fate", name="My Fate")
    tab.app.get(GameService).save(own)
    tab = tab.do("table.pools.game", value="fate").roll().restart()
    assert tab.app.current.game == own
    assert tab.open("game=fate&success=4").sizes == (4, 0)


def test_a_number_of_0_is_not_its_default():
    tab = Tab("game=vampire-5&dice=2").do("table.pools.total", pool="difficulty", value=0)
    assert tab.restart().sizes == Tab(tab.fragment).sizes == (2, 0, 0)
    assert Tab(tab.do("table.pools.name", value="Easy").shared("components.share.setup")).sizes == (2, 0, 0)
    assert "from 2 to 10" in Tab("game=storyteller-20&target=1").app.ui.error


def test_a_characters_pools_change_for_one_roll_and_a_saved_roll_keeps_them():
    tab = Tab().play_example("trophy").do("table.pools.total", pool="light", value=3)
    light, dark, ruin = Tab().play_example("trophy").sizes
    assert tuple(map(len, tab.roll().app.current.roll.faces.values())) == (3, dark)
    assert tab.sizes == (light, dark, ruin)
    tab.do("table.pools.total", pool="light", value=8).do("table.party.save_roll", name="Brawl")
    tab.edit(tab.character).do("characters.sheet.pool", pool="dark", value=4).go("table")
    assert tab.do("table.party.recall", name="Search the scene").sizes == (light + 1, 4, ruin)
    assert tab.do("table.party.recall", name="Brawl").roll().restart().sizes == (8, 4, ruin)


def test_a_sheet_has_the_players_numbers():
    tab = Tab().play_example("trophy")
    tab.edit(tab.character).do("characters.sheet.number", number="ruin", value="4")
    assert tab.restart().sizes[-1] == 4
    assert Tab(tab.shared("components.share.character", character=tab.character), embedded=True).sizes[-1] == 4


@pytest.mark.parametrize("talent", ["faces.order", "misses.chaos", "faces.stat,misses.stat", "picks.2"])
def test_a_talent_leaves_every_pool_at_the_table(talent):
    def rows(tab):
        return {control.data["pool"] for control in buttons(tab, "table.pools.total")}

    assert rows(Tab(f"game=order-chaos&order=3&roll.talents={talent}")) == {"order", "stat", "chaos", "pain"}
    assert "Order 3 Power 2" in with_talent(talent.partition(",")[0]).text


def test_a_result_says_why():
    text = Tab("game=vampire-5&difficulty=3").type_dice("10 10 3 / 2 4").text
    assert "Successes is 4: the number of hits (2) plus 2 for each pair in the number of 10s (2)." in text
    assert "It is “Critical”, because the margin (1) is at least 0 and there are 2 or more 10s." in text


def test_each_die_shows_what_it_counted_for():
    assert 'aria-label="10, 2 hits"' in Tab("game=storyteller-20&specialty=1").type_dice("10 1 3").regions["screen"]
    assert "4, cancelled" in Tab("game=neon-city").type_dice("4 3 vs 4").regions["screen"]
    assert "5, dropped" in Tab("game=blades&dice=0").type_dice("5 2").regions["screen"]
    assert "#die-burst" in Tab("game=chronicles&dice=1").type_dice("10 2").regions["screen"]


def test_symbol_faces_are_tapped_in():
    tab = Tab("game=genesys&proficiency=1&difficulty=2").do("table.real.begin")
    for pool, face in (("proficiency", "sT"), ("difficulty", "-"), ("difficulty", "tt")):
        tab.do("table.real.tap", pool=pool, face=face)
    result = tab.do("table.real.use").app.current.roll.result
    assert (result.outcome, result.counts) == ("success", {"threat": 2, "triumph": 1})
    assert tab.said[-1].startswith("Success. Threat 2, Triumph 1.")


def test_a_push_shows_its_stakes_is_taken_once_and_every_throw_is_kept():
    tab = Tab("game=year-zero&base=2&skill=1&gear=1").type_dice("1 3 / 1 / 4")
    assert "Could gain: Success 42% Could cost: Harm 100% Gear damage 17%" in tab.text
    other = tab.reload()
    throw_real(tab, "game", base="1", skill="6", gear="2")
    assert tab.app.current.roll.faces == {"base": (1, 1), "skill": (6,), "gear": (2,)}
    assert tab.app.current.roll.result.counts == {"harm": 2}
    assert "already been thrown" in tab.do("components.second_throws.take", kind="game").app.ui.error

    other.do("components.second_throws.take", kind="game").sync()
    assert other.app.current.roll == tab.sync().app.current.roll
    assert len(other.app.current.roll.throws) == 2
    shared = Tab(tab.shared("components.share.result"))
    assert "Before Push" in shared.text
    assert not buttons(shared, "components.second_throws.take")
    assert "Before Push" in tab.go("log").text
    assert "1 3 / 1 / 4, then " in tab.do("log.export.download", format="csv").downloads[-1]


def test_real_faces_for_a_second_throw_must_be_as_many_as_were_picked_up():
    tab = throw_real(Tab("game=year-zero&base=2").type_pools(base="2 3"), "game", base="6")
    assert "This throws 2 of Base" in tab.app.ui.error
    assert len(tab.app.current.roll.throws) == 1


def test_a_glitch_stays_as_the_first_throw_left_it():
    tab = throw_real(Tab("game=shadowrun-5&dice=3").type_pools(dice="1 1 2"), "game", dice="5 6 3")
    assert (tab.app.current.roll.outcome.id, tab.app.current.roll.result.flags) == (
        "success",
        ["glitch", "critical-glitch"],
    )


def test_chosen_dice_are_never_hunger_dice_nor_more_than_three():
    tab = Tab("game=vampire-5&dice=6&hunger=2&difficulty=2").type_dice("1 2 3 7 / 4 5")
    assert {button.data["pool"] for button in buttons(tab, "components.second_throws.choose")} == {"dice"}
    assert "Tap the dice" in tab.do("components.second_throws.take", kind="game").app.ui.error
    assert "Could gain: Success 50%" in choose(tab, "dice", 0).text
    assert "At most 3 dice" in choose(tab, "dice", 1, 2, 3).app.ui.error
    assert (
        "does not throw"
        in choose(choose(tab, "dice", 2), "hunger", 0).do("components.second_throws.take", kind="game").app.ui.error
    )
    faces = choose(tab, "hunger", 0).do("components.second_throws.take", kind="game").app.current.roll.faces
    assert (faces["dice"][2:], faces["hunger"]) == ((3, 7), (4, 5))


def test_a_flag_bars_a_push_that_would_add_a_die():
    tab = Tab().upload("games.page.import_file", SALVAGE).do("sharing.received.keep_game")
    assert tab.app.current.game == read_game(SALVAGE)
    assert "Leak bars Dive again" in tab.type_pools(strain="1").text
    assert not buttons(tab, "components.second_throws.take")
    pushed = tab.type_pools(strain="2").do("components.second_throws.take", kind="game").app.current.roll
    assert len(pushed.faces["strain"]) == 2
    assert Tab(tab.shared("components.share.result")).app.ui.error == ""


def test_an_embed_takes_a_second_throw():
    tab = (
        Tab("game=year-zero&skill=9", embedded=True)
        .do("embeds.card.wake")
        .do("components.second_throws.take", kind="game")
    )
    assert "Before Push" in tab.text


def test_one_more_face_hits():
    tab = with_talent("faces.stat").type_dice("3 3 3 / 3 4 / vs 4 4 4 4 4")
    assert tab.app.current.roll.result.hits == {"order": 0, "stat": 1, "chaos": 0, "pain": 0}
    assert Tab(tab.fragment).app.current.setup.success == tab.app.current.setup.success
    assert "1 hit against 0" in Tab(tab.shared("components.share.result")).text


def test_misses_are_thrown_again_by_themselves_unless_the_dice_are_real():
    tab = with_talent("misses.order")
    rolls = [tab.roll().app.current.roll for _ in range(8)]
    for first, second in (roll.throws for roll in rolls if len(roll.throws) == 2):
        assert second.again == {"order": tuple(place for place, face in enumerate(first.faces["order"]) if face > 2)}
    assert all(len(roll.throws) == 2 or max(roll.faces["order"]) <= 2 for roll in rolls)

    throw_real(tab.type_dice("1 5 6 / 3 3 / vs 5 3 3 3 3"), "misses", order="2 3")
    assert (tab.app.current.roll.faces["order"], tab.app.current.roll.dominant.id) == ((1, 2, 3), "pain")


def test_throwing_chosen_dice_again_can_escape_a_price_but_not_one_that_is_paid():
    tab = with_talent("picks").type_dice("1 1 1 / 3 3 / 6 vs 4 3 3 3 3")
    assert tab.debts
    assert "Chaos no longer dominates 67%" in choose(tab, "chaos", 0).text
    assert not throw_real(tab, "picks", chaos="2").debts
    assert not tab.restart().debts

    tab.type_dice("1 1 1 / 3 3 / 6 vs 4 3 3 3 3").do("components.debts.take", roll=tab.app.current.roll.id)
    assert not buttons(tab, "components.second_throws.choose")


def test_a_talent_that_is_once_a_scene_is_spent_until_the_next():
    tab = with_talent("hits", 2, once=True)
    assert tab.roll().app.current.roll.setup.bonus == 2
    tab = tab.do("table.pools.clear").restart()
    assert "Used this scene: Knack" in tab.text
    assert tab.pick(tab.sheet.traits[-1].id).app.current.setup.bonus == 0
    assert tab.do("table.party.new_scene").app.current.setup.bonus == 0
    assert tab.pick(tab.sheet.traits[-1].id).app.current.setup.bonus == 2


def test_chosen_dice_spend_their_talent_only_when_they_are_thrown():
    tab = with_talent("picks", once=True)
    earlier = tab.roll().app.current.roll.id
    choose(tab.roll(), "order", 0).do("components.second_throws.take", kind="picks")
    assert not buttons(tab.roll(), "components.second_throws.choose")
    assert not buttons(tab.do("log.page.reopen", roll=earlier), "components.second_throws.choose")


def test_notation_is_rolled_logged_shared_and_put_down():
    tab = Tab().do("components.notation.throw", dice="4D6 kh3")
    total = tab.app.current.roll.total.total
    assert f"4d6kh3 comes to {total}." in tab.said
    assert "25/108" in tab.do("components.notation.target", value=15).text
    assert tab.restart().roll().app.current.roll.setup.notation.id == "4d6kh3"
    assert f"A total of {total} or more" in Tab(tab.shared("components.share.result")).text
    assert (
        Tab(tab.shared("components.share.setup"), embedded=True)
        .do("embeds.card.wake")
        .app.current.roll.setup.notation.id
        == "4d6kh3"
    )
    assert tab.type_dice("1 5 3 5").app.current.roll.total.total == 13
    assert tab.do("components.notation.put_down").sizes == (3, 3, 2, 5)
    assert "4d6kh3" in tab.go("log").do("log.export.download", format="csv").downloads[-1]
    assert "Too few rolls" in tab.go("luck").text


@pytest.mark.parametrize(
    ("written", "notation"),
    [("2d6+3", "2d6+3"), ("2d6%2B3.", "2d6+3"), ("3d6!", "3d6!"), ("max(d8,d6)).", "max(d8,d6)"), ("d%", "d%")],
)
def test_notation_in_a_plain_link(written, notation):
    tab = Tab(f"roll.dice={written}")
    assert tab.roll().app.current.roll.setup.notation.id == Tab(tab.fragment).app.current.setup.notation.id == notation


def test_a_mistake_in_notation_is_marked_and_nothing_is_rolled():
    tab = Tab().do("components.notation.pick_up").do("components.notation.change", value="2d6 + <b>").roll()
    assert "2d6 + <mark>&lt;</mark>b&gt;" in tab.regions["screen"]
    assert "for ever" in tab.do("components.notation.throw", dice="d1!").app.ui.error
    assert not tab.rolls


def test_notation_typed_key_by_key_is_left_as_typed_and_half_of_it_is_never_rolled():
    tab, typed = Tab("roll.dice=d4"), "2D6 k + 3"
    for length in range(len(typed) + 1):
        assert tab.do("components.notation.change", value=typed[:length]).app.ui.error == ""
        assert f'value="{typed[:length]}"' in tab.regions["screen"]
    assert "At the end" in tab.do("components.notation.change", value="2d8+").roll().app.ui.error
    assert not tab.rolls
    assert tab.do("components.notation.change", value="2d8+1").roll().app.current.roll.setup.notation.id == "2d8+1"


def test_notation_without_exact_totals_still_rolls():
    tab = Tab().do("components.notation.throw", dice="d6 - d6!")
    assert "exploding die is subtracted" in tab.text
    assert "embed.html#" in tab.go("builder").do("embeds.builder.shape", value="frame").regions["screen"]
    assert len(tab.rolls) == 1


def test_saved_notation_leaves_the_choices_for_the_games_dice_alone():
    tab = Tab().play_example("fringe").do("table.party.recall", name="Climb with rope")
    tab.edit(tab.character).do("characters.sheet.add_notation", name="Damage", dice="2d6 + 3").go("table")
    made = tab.do("table.party.recall", name="Damage").roll().app.current.roll
    assert (made.setup.who, made.setup.name, made.setup.notation.id) == ("The thief", "Damage", "2d6+3")
    assert tab.do("components.notation.put_down").sizes == (6, 2)


def test_a_saved_roll_keeps_its_dice_while_saved_notation_is_thrown():
    tab = Tab().play_example("chronicles").do("table.pools.total", pool="dice", value=4)
    tab.do("table.party.save_roll", name="Prowl").edit(tab.character)
    tab.do("characters.sheet.add_notation", name="Coin", dice="d6").go("table")
    assert tab.do("table.party.recall", name="Coin").roll().do("components.notation.put_down").sizes[0] == 4


def test_odds_past_the_limit_say_so_and_the_roll_is_still_logged():
    tab = Tab("game=neon-city&action=100&danger=100").roll()
    assert "work limit" in tab.text
    assert tab.app.current.roll.outcome.name in tab.go("log").text
    assert "Faces of 200 d6s" in tab.go("luck").text
    assert "embed.html#" in tab.go("builder").do("embeds.builder.shape", value="frame").regions["screen"]


def test_flags_have_their_odds_before_the_roll():
    tab = Tab("game=trophy&light=2&dark=1&ruin=3")
    assert tab.app.current.setup.flags == {"ruined": Fraction(77, 216)}
    assert "Ruined 36%" in tab.text


def test_notation_that_would_be_too_long_in_full_is_refused_and_the_sheet_stays():
    tab = Tab().play_example("fringe")
    tab.edit(tab.character).do("characters.sheet.add_notation", name="Long", dice="+".join(["2d6k1"] * 29))
    assert "Written in full" in tab.app.ui.error
    assert tab.restart().names == ["The thief"]


@pytest.mark.parametrize(("dice", "typed"), [(1, "10"), (2, "10 10"), (4, "8 9 10 3"), (2, "10 10 3")])
def test_real_dice_must_include_those_that_explosions_bring(dice, typed):
    tab = Tab(f"game=chronicles&dice={dice}").type_dice(typed)
    assert "one more face for each" in tab.app.ui.error
    assert not tab.rolls


def test_a_spent_talent_is_spent_in_every_tab_and_at_every_table():
    tab = with_talent("hits", 2, once=True)
    other = tab.reload()
    tab.roll()
    assert other.sync().do("table.pools.size", pool="pain", value=3).roll().app.current.roll.setup.bonus == 0
    assert any(trait.is_spent for trait in tab.do("table.party.new_scene").undo().sheet.traits)

    tab = with_talent("picks", once=True)
    made = tab.roll().app.current.roll.id
    choose(tab.do("table.pools.game", value="fringe").do("log.page.reopen", roll=made), "order", 0)
    tab.do("components.second_throws.take", kind="picks").do("table.pools.game", value="order-chaos")
    assert not buttons(tab.roll(), "components.second_throws.choose")


def test_a_reply_that_is_pushed_is_one_answer_in_either_order():
    master = Tab("game=year-zero").go("master").challenge(name="Door", number=0)
    player = Tab(master.field("share-link").partition("#")[2]).do("table.pools.who", value="Ann")
    first = player.type_pools(base="2 3 4").shared("components.share.result")
    pushed = player.do("components.second_throws.take", kind="game").shared("components.share.result")
    text = (
        master.do("sharing.pasting.paste", chat=f"#{first} #{pushed}")
        .do("sharing.pasting.paste", chat=f"#{first}")
        .text
    )
    assert "1 reply" in text
    assert "Before Push" in text


def test_a_number_set_at_the_table_does_not_add_to_a_change_of_the_sheet():
    tab = Tab().play_example("trophy").do("table.pools.total", pool="ruin", value=3)
    assert tab.edit(tab.character).do("characters.sheet.number", number="ruin", value=3).sizes == (2, 1, 3)


@pytest.mark.parametrize(
    ("game", "fields", "sizes"),
    [("fate", {"number": -2}, (4, 3, -2)), ("shadowrun-5", {"number": 2, "with-threshold": 3}, (6, 2, 0, 3))],
)
def test_a_challenge_sets_all_of_the_opposition(game, fields, sizes):
    master = Tab(f"game={game}").go("master").challenge(name="Door", **fields)
    assert Tab(master.field("share-link").partition("#")[2]).sizes == sizes


def test_a_link_to_notation_leaves_the_character_seated_and_asking_for_the_game_puts_it_down():
    tab = Tab().play_example("fringe").open("roll.dice=8d10&gt;=8")
    assert tab.roll().app.current.roll.setup.who == "The thief"
    assert tab.do("table.pools.game", value="fringe").app.current.setup.game.id == "fringe"


@pytest.mark.parametrize(("notation", "typed", "total"), [("4dF", "+ − 0 +", 1), ("d%+2d10", "00 0 5", 115)])
def test_real_faces_for_notation_are_typed_as_the_dice_show_them(notation, typed, total):
    assert Tab(f"roll.dice={notation}").type_dice(typed).app.current.roll.total.total == total


def test_a_number_that_makes_too_many_faces_explode_is_refused():
    file = SALVAGE.replace(b"from = 5", b"from = 1")
    tab = Tab().upload("games.page.import_file", file).do("sharing.received.keep_game")
    assert "More than half" in tab.do("table.pools.total", pool="edge", value=2).text
    assert "More than half" in tab.do("table.real.begin").app.ui.error
    assert "More than half" in tab.go("builder").do("embeds.builder.shape", value="table").text
