"""Random tables in a campaign, and opponents' stat blocks."""

import pytest

from support.controls import press
from support.groups import Live
from support.scenes import Table

TWO_TABLES = "# Ambush\n|d2|X|\n|-|-|\n|1-2|Wolves with [[Loot]]|\n\n# Loot\n- a ring\n- a ring\n"


def keep(tab, text=TWO_TABLES, table="", **fields):
    return tab.do("components.random_tables.edit", table=table).do("components.random_tables.keep", text=text, **fields)


def tables(tab):
    kept = tab.app.library.campaigns.random_tables(tab.app.current.campaign_id)
    return {each.table.name: key for key, each in kept.items()}


@pytest.fixture
def tab():
    return keep(Table().gather("Ann").start_scene()).do("shell.nav.close")


def test_a_result_is_private_until_it_is_shown_and_then_joins_the_story_once(tab):
    ambush = tables(tab)["Ambush"]
    press(tab.show_scene(), "components.random_tables.roll")
    assert "Wolves with a ring" in tab.regions["dialog"]
    assert "Wolves" not in tab.recap()
    assert "Not yet shown: Wolves with a ring" in tab.restart().go("campaign").text
    tab.do("components.random_tables.show", table=ambush).do("components.random_tables.show", table=ambush)
    recap = tab.recap(tab.scene)
    assert (recap.count("Wolves with a ring"), "Ambush" in recap) == (1, False)
    assert "Wolves" not in tab.undo().recap()


def test_a_live_table_gets_the_result_that_is_shown_and_never_the_table():
    group = Live("Ann").start_scene()
    master, ann = keep(group.master), group.players["Ann"]
    master.do("components.random_tables.roll", table=tables(master)["Loot"])
    group.bring_up_to_date()
    assert not any("a ring" in row["text"] for row in ann.storage.facts)
    master.do("components.random_tables.show", table=tables(master)["Loot"])
    group.bring_up_to_date()
    assert [line.text for line in ann.app.library.campaigns.lines_in(group.scene).values()] == ["a ring"]
    assert not any("Ambush" in row["text"] for row in ann.storage.facts)


def test_a_table_is_corrected_in_place_and_never_replaced_unasked(tab):
    before = tables(tab)
    assert "There is another table called “loot”" in keep(tab, "a\nb", name="loot").app.ui.error
    assert "Give the table a name" in keep(tab, "a\nb").app.ui.error
    assert "Which dice" in keep(tab, "2-7 A\n8-12 B", name="New").app.ui.error
    assert tables(keep(tab)) == before
    keep(tab, "2-7 A\n8-12 B", before["Loot"], name="Loot", dice="2d6")
    assert tables(tab) == before
    assert "72.2% (13/18)" in tab.do("components.random_tables.bonus", value="2").text


def test_tables_belong_to_their_campaign_but_outlast_it(tab):
    first = tab.app.current.campaign_id
    assert tables(Table().restore(tab.backup())) == tables(tab)
    assert not tables(tab.do("campaign.choosing.create", name="Other", game="order-chaos"))
    tab.do("campaign.choosing.choose", value=first).do("campaign.choosing.delete")
    assert list(tables(tab)) == ["Ambush", "Loot"]


def test_a_deleted_campaigns_table_never_answers_anothers_link(tab):
    first = tab.app.current.campaign_id
    keep(tab.do("campaign.choosing.create", name="Other", game="order-chaos"), TWO_TABLES.replace("ring", "key"))
    second, ambush = tab.app.current.campaign_id, tables(tab)["Ambush"]
    tab.do("campaign.choosing.choose", value=first).do("campaign.choosing.delete")
    tab.do("campaign.choosing.choose", value=second).do("components.random_tables.roll", table=ambush)
    assert tab.said[-1] == "Wolves with a key"


def test_a_shared_table_brings_those_it_names_and_no_unshown_result(tab):
    ambush = tables(tab)["Ambush"]
    link = tab.do("components.random_tables.roll", table=ambush).shared("components.random_tables.send", table=ambush)
    friend = Table(link)
    assert "Wolves with a ring" not in friend.text
    assert "Wolves with a ring" in friend.do("components.table_rows.roll").text
    assert friend.storage.is_empty
    assert list(tables(friend.do("sharing.received.keep_table"))) == ["Ambush", "Loot"]
    assert "Wolves with a ring" in Table(link, embedded=True).do("embeds.card.wake").text


def test_an_opponents_card_has_their_block_and_waits_for_the_readers_dice():
    tab = Table().go("master").do("campaign.opponents.add", name="Vinnie", number="5", clock="4")
    [vinnie] = tab.app.current.saved_opponents
    tab.do("scenes.opponents.add_roll", opponent=vinnie, name="Knife", number="7")
    tab.do("scenes.opponents.describe", opponent=vinnie, value="Owes the mayor.")
    tab.do("components.tracks.notes", holder=vinnie, value="Secretly a cop").do(
        "embeds.builder.opponent", opponent=vinnie
    )
    block = tab.reload().field("embed-code-1")
    assert all(words in block for words in ("Owes the mayor.", ">Pain 5<", ">Knife 7<", "clock: 0/4"))
    link = tab.do("embeds.builder.wiki", value="notion").field("embed-code-1").partition("#")[2]
    card = Table(link, embedded=True).do("embeds.card.wake")
    assert card.app.current.roll is None
    assert "Vinnie Owes the mayor. Knife 7 Clock 0 of 4" in card.text
    assert "cop" not in block + link
    assert [card.do("embeds.card.use", value="Knife").app.current.setup.sizes["pain"] for _ in "12"] == [7, 5]
