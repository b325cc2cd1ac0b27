import contextlib
import json
import re
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counterpool import CounterpoolError, load_game
from counterpool.formats.links import brief, chat, link_content, packed, plain
from counterpool.play.campaign.campaign import Campaign
from counterpool.play.campaign.character import Character, SavedRoll, Trait, TraitKind
from counterpool.play.campaign.examples import example
from counterpool.play.campaign.shared import SharedCampaign
from counterpool.play.table.roll import Roll, Throw
from counterpool.play.table.rules import Preset, Rules, Setting, Wording
from counterpool.play.table.setup import Owner, Setup, Term
from counterpool.words.settings import PRESETS, preset_for
from counterpool.words.setups import setup_line
from support.samples import CAMPAIGN_BACKUP, SAMPLES
from support.strategies import AWKWARD_NAMES, games, mutated, names, trials
from support.tab import BASE, Tab

FROZEN = {
    link: shown
    for path in sorted(SAMPLES.glob("links-*.json"))
    for link, shown in json.loads(path.read_bytes()).items()
}
FRINGE, ORDER_CHAOS = load_game("fringe"), load_game("order-chaos")


@st.composite
def setups(draw):
    game = draw(st.sampled_from([FRINGE, ORDER_CHAOS]) | games())
    own_words = Setting(Preset.OWN, (Wording(game.pools[0].id, draw(names)),))
    setting = draw(st.sampled_from([Setting(), preset_for(Preset.NOIR, game), own_words]))
    owners = st.sampled_from([owner for owner in Owner if owner is not Owner.RIVAL])
    any_term = st.builds(Term, names, st.integers(-5, 5), owners, st.just(""))
    terms = draw(st.lists(any_term, max_size=3 if game.terms else 0))
    sizes = {pool: draw(st.integers(0, 6)) for pool in game.pool_ids}
    return Setup(Rules(game, setting), sizes, tuple(terms), draw(st.integers(-3, 3)), draw(names), draw(names))


@st.composite
def any_content(draw):
    setup = draw(setups())
    game = setup.rules.game
    faces = {pool: tuple(draw(st.integers(1, game.die)) for _ in range(size)) for pool, size in setup.sizes.items()}
    setting = setup.rules.setting
    if setting.preset in PRESETS:  # A campaign keeps all of a preset's words, as its game may change.
        setting = setting._replace(words=PRESETS[setting.preset])
    return draw(
        st.sampled_from(
            [
                setup,
                link_content.Challenge(replace(setup, challenge="0a1b2c3d")),
                Roll("0a1b", "2026-01-31T20:15:00+01:00", setup, (Throw(faces),), notes=(draw(names),)),
                link_content.SharedCharacter(setup.rules, replace(example(game), name=draw(names))),
                SharedCampaign(game, Campaign(setting, draw(st.booleans()), draw(names))),
                game,
            ]
        )
    )


@given(any_content(), st.sampled_from(["", ".", ").", "!”", "&amp;ui.theme=dark"]))
def test_every_kind_of_link_round_trips_through_a_chat(content, trailing):
    assert re.fullmatch(r"[A-Za-z0-9]+", link_content.token(content))
    assert (
        link_content.open_link(plain.split(f"{BASE}#{link_content.fragment(content)}{trailing}")[packed.KEY]) == content
    )


@given(any_content(), st.data())
def test_a_cut_or_garbled_link_says_so(content, data):
    whole = link_content.token(content)
    place = data.draw(st.integers(1, len(whole) - 1))
    for broken in (
        whole[:place],
        whole[:place] + whole[place + 1 :],
        whole[:place] + ("x" if whole[place] != "x" else "y") + whole[place + 1 :],
    ):
        with pytest.raises(CounterpoolError, match="cut short or garbled"):
            link_content.open_link(broken)


@trials(300)
@given(
    st.sampled_from([link for link in FROZEN if link.startswith(("cp.link=1", "cp.link=2", "cp.link=4"))]).flatmap(
        lambda link: mutated(packed.unpack(link[8:]))
    ),
    st.booleans(),
)
def test_any_contents_open_or_give_our_own_error(data, embedded):
    """`Tab` fails on any error that is not one of ours."""
    tab = Tab(f"cp.link={packed.pack(data)}", embedded=embedded)
    tab.do("embeds.card.wake" if embedded else "table.rolling.roll")
    for way_to_keep in (
        "received.keep_game",
        "campaign_links.join",
        "campaign_links.join_scene",
        "imported_characters.keep",
    ):
        assert tab.do(f"sharing.{way_to_keep}").text


@given(any_content().filter(lambda content: isinstance(content, Roll)))
def test_a_roll_is_the_same_from_its_short_link(roll):
    assert link_content.open_link(plain.split(link_content.chat_fragment(roll))[packed.KEY]) == roll


@trials(200)
@given(
    st.sampled_from([link for link in FROZEN if link.startswith(("cp.link=3", "cp.link=5"))]).flatmap(
        lambda link: mutated(brief.unpack(link[8:]))
    )
)
def test_any_reply_is_filed_or_gives_our_own_error(data):
    tab = Tab().restore(CAMPAIGN_BACKUP)
    token = packed.seal(bytes.fromhex("07" + "00" * 7) + packed.deflate(data), 3)  # with no half-byte fields
    tab.do("sharing.pasting.paste", chat=f"cp.link={token}")
    assert tab.go("campaign").app.library.entities.unreadable() == {}


@given(setups())
def test_plain_links_round_trip(setup):
    read = plain.read_setup(plain.split(plain.join(plain.setup_params(setup)) + "."), [FRINGE, ORDER_CHAOS])
    assert read.rules.game == setup.rules.game
    assert read.sizes == setup.sizes
    assert read.bonus == setup.bonus
    assert read.name == setup.name


@given(st.text("game=order-chaos&pin35;%.+ #") | st.text())
def test_any_plain_link_gives_a_set_up_or_our_own_error(link):
    with contextlib.suppress(CounterpoolError):
        assert plain.read_setup(plain.split(link), [FRINGE, ORDER_CHAOS]).checked()


@pytest.mark.parametrize(
    "link",
    [
        "roll.name=Vinnie&pain=5",
        "PAIN = 5&amp;Game=Order-Chaos&amp;Roll.Name=Vinnie).",
        "roll.name=Vinnie%20&%20pain=5!",
        "&pain=5&&roll.name=Vinnie&",
    ],
)
def test_plain_links_are_forgiving(link):
    assert Tab(link).fragment == "game=order-chaos&order=3&stat=3&chaos=0&pain=5&roll.name=Vinnie"


@pytest.mark.parametrize("link", FROZEN, ids=range(len(FROZEN)))
def test_frozen_links_still_open_and_save_nothing(link):
    tab = Tab(link)
    assert FROZEN[link].removeprefix("Challenge: ") in tab.text
    assert tab.app.ui.error == ""
    assert tab.storage.is_empty
    assert Tab(link, embedded=True).app.ui.error == ""


def test_links_are_short():
    tab = (
        Tab()
        .do("campaign.settings.setting", value="noir")
        .go("master")
        .challenge(name="Cross the rope bridge in the dark", number="5")
    )
    assert len(tab.field("share-link").partition("#")[2]) <= 200
    words = "Agility Strength Wits Charm Grit Acrobatics Locks Stealth Haggling Archery Riding "
    words += "Lore Medicine Swimming Rope Lantern Crowbar Dagger Cloak Lucky Vain Limp Wanted Connected"
    traits = tuple(
        Trait(str(number), list(TraitKind)[number % 5], name, number % 4 + 1)
        for number, name in enumerate(words.split())
    )
    rolls = tuple(
        SavedRoll(name, ("1", "5", "14"))
        for name in ("Climb with rope", "Pick a lock", "Shoot from the saddle", "Talk down the guard")
    )
    assert (
        len(
            link_content.fragment(
                link_content.SharedCharacter(
                    Rules(FRINGE), Character("Vex the Unready", "fringe", traits=traits, rolls=rolls)
                )
            )
        )
        <= 1000
    )


def test_huge_and_newer_links_are_refused():
    bomb = zlib.compress(b" " * 10**7, wbits=-15)
    assert "unpacks to more" in Tab("cp.link=1" + packed._spell(zlib.crc32(bomb).to_bytes(4) + bomb)).app.ui.error
    assert "limit is 16,000" in Tab("cp.link=1" + "a" * 20_000).app.ui.error
    newer = Tab("cp.link=6abc")
    assert "Update Counterpool" in newer.app.ui.error
    assert newer.fragment == "cp.link=6abc"


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "<@123> <!channel> #general https://example.org"])
def test_chat_lines_ping_nobody(name):
    line = chat.escape_for_chat(chat.describe(Setup(Rules(FRINGE), name=name, who=name))[1])
    assert not re.search(r"[@#<*_~`|\[]|://", line)


def test_a_challenge_collects_the_party_from_a_pasted_chat():
    master = Tab().go("master").challenge(name="Cross the rope bridge", number="5")
    link, messages = master.field("share-link").partition("#")[2], [master.field("share-line")]
    challenge = link_content.open_link(plain.split(link)[packed.KEY]).setup
    easier = link_content.fragment(link_content.Challenge(challenge.with_dice({"pain": 1})))
    assert "Leave it to change" in Tab(link).do("table.pools.size", pool="pain", value="1").app.ui.error
    assert "Give your name" in Tab(link).roll().app.ui.error
    assert "The request has Pain 5" in Tab(link).do("table.pools.who", value="Cy").type_dice("1/1/1 v 6").app.ui.error
    for who, dice in (("Ann", "342/163/61 v 21343"), ("Bob", "6/6/6 v 11111"), ("ann", "1/1/1 v 6")):
        player = Tab(Tab(link if who != "ann" else easier).fragment)
        messages.append(
            player.do("table.pools.who", value=who).type_dice(dice).do("components.share.result").field("share-line")
        )
    assert messages[1].startswith(
        "🎲 Ann, Cross the rope bridge: Success by 1. 3 hits against 2. Stat dominates. Dice: 3 4 2 /"
    )
    master.do("shell.nav.close").do(
        "sharing.pasting.paste", chat="\n[20:15] someone: ".join([*messages, messages[1], messages[2][:-9]])
    )
    assert "4 links: 3 added and 1 cut short or garbled" in master.text
    assert [master.text.count(flag) for flag in ("Repeat answer. Faced Pain 1", "Count it", "Failure by 5")] == [
        1,
        1,
        1,
    ]
    assert "1 here already" in master.do("sharing.pasting.paste", chat=messages[2]).text


def test_a_pasted_link_is_found_among_other_words():
    line = Tab().play_example("fringe").do("components.share.setup").field("share-line")
    assert Tab().do("shell.nav.paste", link=f"{line}, see you there").app.current.setup.who == "The thief"
    assert "not a Counterpool link" in Tab().do("shell.nav.paste", link="https://example.org/?a=b").app.ui.error


def test_a_received_character_is_saved_once_and_only_when_asked():
    giver = Tab().play_example("fringe")
    link = giver.shared("components.share.character", character=giver.character)
    tab = Tab(link)
    assert tab.storage.is_empty
    tab.do("sharing.imported_characters.keep").open(link).do("sharing.imported_characters.keep")
    assert tab.names == ["The thief"]


def test_a_campaign_link_carries_the_setting_and_optional_rules():
    link = (
        Tab()
        .do("campaign.settings.setting", value="pulp")
        .do("campaign.settings.corruption", value="on")
        .shared("components.share.campaign")
    )
    tab = Tab(link).do("sharing.campaign_links.join").tell("shell.news.device", changes={"offline": "ready"})
    assert "Joined." in tab.text
    assert "Ready offline." in tab.text
    assert setup_line(tab.restart().app.current.setup) == "Law 3, Prowess 3, Chaos 2 against Doom 5"
    assert tab.app.current.campaign.corruption
