"""Nothing secret leaves the game master's device, but in a backup or an export marked as their own copy."""

import re

import pytest

from counterpool.app.screens.log.export import LogFormat
from support.controls import press
from support.discord import ADDRESS
from support.drawing import IS_THOROUGH
from support.live import table_of
from support.scenes import LOSE_BY_2
from support.tab import unpacked
from support.ways_out import Watched, crawl, readable

PAIN, CLOCK = "23", "19"
FACES = {"order": "6 1 1", "stat": "1 5", "pain": " ".join("56565656565656565656565")}
MARKERS = re.compile(
    rf"""(?ix) xyzzy\w* | SecretToken
    | pain[^\w<]{{1,4}}{PAIN}\b | \b{PAIN}\ (pain|dice)  # the hidden opponent's number,
    | (?<!"author":"\w{{12}}",) (?<!"run":"\w{{12}}",) "number"[:,]\s?{PAIN}\b  # but not a fact's or a batch's,
    | "size":\s?{CLOCK}\b | of\ {CLOCK}\b  # their clock
    | (5\W{{1,2}}6\W{{1,2}}){{5}} | (6\W{{1,2}}){{11}}  # and their faces, sorted or not
    """
)
INVITES = "campaign.inviting.begin"
SHOWS_IT_ON_PURPOSE = ("settings.saves.backup", "scenes.opponents.hide", "components.clocks.save")


def plant_secrets(master):
    """Put a marker in every secret field, and roll against the hidden opponent."""
    master.gather("Vera").do("campaign.opponents.add", name="Guard", number="3")
    master.do("campaign.opponents.add", name="XyzzySaved", number=PAIN, clock=CLOCK, hidden="on")
    master.do("campaign.page.enlist", character=master.party[0])
    master.start_scene(name="XyzzyFoe", number=PAIN, clock=CLOCK, hidden="on")
    for holder in (*master.party, master.scene, master.foe, *master.app.current.saved_opponents):
        master.do("components.tracks.notes", holder=holder, value="XyzzyNotes")
    master.do("components.tracks.add", holder=master.foe, name="XyzzyTrack", number=CLOCK)
    master.do("scenes.opponents.add_roll", opponent=master.foe, name="XyzzyRoll", number=PAIN)
    master.do("components.clocks.edit").do("components.clocks.save", name="XyzzyClock", size=CLOCK, hidden="on")
    master.throws(master.party[0], FACES)
    assert MARKERS.search(master.text)
    return master


def with_discord(master):
    """Connect a webhook, and have invites pass it on."""
    master.do("table.pools.game", value="order-chaos").do("campaign.discord.connect", address=ADDRESS)
    return master.do("campaign.discord.switch", setting="is_in_invites", value="on")


def is_allowed(action, arguments):
    return action not in SHOWS_IT_ON_PURPOSE and not arguments.get("own_copy")


def leaks_in(texts):
    return {found[0] for text in texts for found in MARKERS.finditer(readable(text))}


@pytest.mark.parametrize("is_deleted", [False, True] if IS_THOROUGH else [False])
def test_no_control_on_any_screen_lets_a_secret_out(is_deleted):
    master = plant_secrets(with_discord(Watched()))
    assert len(master.discord.texts) == 2
    assert leaks_in(master.discord.texts) == set()
    roll, scene = master.app.current.roll.id, [("scenes.page.show", {"scene": master.scene})]
    if is_deleted:
        master.do("scenes.opponents.remove", opponent=master.foe)
    starts = [
        scene,
        [*scene, ("scenes.results.show", {"roll": roll})],
        [("log.page.reopen", {"roll": roll})],
        [("log.page.reopen", {"roll": roll}), ("components.share.result", {})],  # which has no button for it
        *([("log.export.download", {"format": each})] for each in LogFormat),
        [("characters.page.edit", {"character": master.party[0]})],
    ]
    leaks, used = {}, set()
    for actions, sent in crawl(master.storage, starts, is_allowed):
        used.update(actions)
        if found := leaks_in(sent) - ({"SecretToken"} if INVITES in actions else set()):
            leaks[" then ".join(actions)] = found
    assert leaks == {}
    assert {"scenes.asking.ask", "embeds.builder.opponents", "lab.export.csv", "campaign.recap.post_to_discord"} <= used


def test_the_markers_are_found_where_they_are_let_out_on_purpose():
    master = plant_secrets(with_discord(Watched()))
    assert leaks_in([master.shared("components.share.campaign")]) == {"SecretToken"}
    assert {"XyzzyFoe", "XyzzyNotes", "SecretToken"} <= leaks_in([unpacked(master.backup()).decode()])
    assert leaks_in(master.do("log.export.download", format="csv", own_copy="on").downloads[-1:])
    master.do("scenes.opponents.hide", opponent=master.foe)
    assert leaks_in([master.go("table").shared("components.share.result")])


def test_no_secret_reaches_a_live_table_or_its_big_screen():
    master, ann = table_of("Ann")
    plant_secrets(with_discord(master)).show_scene().call_for()
    assert ann.roll().app.current.roll.outcome
    master.start_scene("XyzzyPrepared", later="on").add_example("order-chaos", "XyzzyVillain")
    master.network.wait(10)
    posts = master.network.discord.texts
    assert posts[-1] == "📣 The game master asks everyone to roll against something hidden."
    assert leaks_in([*master.network.traffic, *posts, master.go("stream").regions["screen"]]) == set()


def test_a_sheet_or_a_scene_goes_to_a_live_table_without_its_past():
    master, ann = table_of("Ann")
    villain = master.add_example("order-chaos", "XyzzyBefore")
    master.do("characters.sheet.rename", value="The mayor").do("campaign.page.enlist", character=villain)
    master.start_scene("XyzzyBefore", name="XyzzyBefore", later="on").do("scenes.page.rename", value="The pier")
    master.do("scenes.opponents.rename", opponent=master.foe, value="A stranger")
    press(master, "scenes.page.begin").network.wait(10)
    assert (ann.app.current.scene.name, ann.app.library.name(master.foe)) == ("The pier", "A stranger")
    assert "The mayor" in ann.names
    assert leaks_in(master.network.traffic) == set()


def test_an_opponent_who_is_renamed_and_then_revealed_keeps_their_earlier_name_secret():
    master, ann = table_of("Ann")
    master.gather("Vera").do("campaign.page.enlist", character=master.party[0])
    master.start_scene(name="XyzzyBefore", hidden="on").throws(master.party[0], LOSE_BY_2)
    master.do("scenes.opponents.rename", opponent=master.foe, value="A masked man")
    master.do("scenes.opponents.hide", opponent=master.foe).network.wait(5)
    assert len(ann.rolls) == 1
    assert leaks_in([*master.network.traffic, master.recap()]) == set()
