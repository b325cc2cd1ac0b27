"""What a recap leads with and leaves out, the game master's edits, and its form for a chat."""

import re

import pytest

from counterpool.app.screens.campaign import recap as screen
from counterpool.formats.markup.chat import LONGEST_MESSAGE, messages
from counterpool.words.documents import Heading, Items, Paragraph
from support.controls import buttons, press
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS, Table
from support.sheets import make, set_up
from support.tab import event


@pytest.fixture
def tab():
    return Table().gather("Ann", "Bo").do("campaign.settings.corruption", value="on").start_scene()


def turning_points(tab):
    found = re.search(r"## Turning points\n\n(.*?)\n\n", tab.recap(), re.S)
    return [line.removeprefix("- ").replace("\\", "") for line in found[1].splitlines()] if found else []


def test_it_leads_with_prices_and_full_tracks(tab):
    ann, bo = tab.party
    press(tab.throws(ann, WIN_BY_CHAOS), "components.debts.take").throws(bo, WIN_BY_CHAOS)
    assert turning_points(tab) == [
        "Ann gave in once.",
        "Bo crossed the line once, and has yet to pay.",
        "Bo (Power against Boss) filled Boss’s clock in The docks.",
    ]


def test_odds_are_mentioned_only_when_they_were_long(tab):
    assert turning_points(tab.throws(tab.party[0], WIN_BY_3).throws(tab.party[0], LOSE_BY_2)) == []
    tab.throws(tab.party[1], {"order": "6 1 1", "stat": "1 1", "pain": " ".join("4" * 20)})
    assert re.fullmatch(
        r"Bo \(Power against Boss\) succeeded in The docks\. The chance of that was \d%\.", turning_points(tab)[-1]
    )


def test_a_roll_by_nobody_is_left_out():
    tab = Table().gather("Ann").go("table").roll()
    assert "Ann made 1 roll," in tab.throws(tab.party[0], WIN_BY_3).recap()
    assert "Someone" not in tab.recap()


def test_two_characters_of_one_name_are_two_people():
    tab = Table().gather("Ann", "Ann")
    recap = tab.throws(tab.party[1], WIN_BY_3).throws(tab.party[0], LOSE_BY_2).recap(language="chat")
    assert "Ann (2) and Ann made 2 rolls" in recap


def test_a_line_can_be_reworded_or_left_out_and_that_is_kept(tab):
    ann, bo = tab.party
    tab.throws(ann, WIN_BY_3).throws(bo, WIN_BY_3).recap()
    press(tab, "campaign.recap.edit")
    turning, first, second, _ = (each.data["line"] for each in buttons(tab, "campaign.recap.reword"))
    tab.do("campaign.recap.reword", line=turning, value="The boss gave up").do(
        "campaign.recap.include", line=first, value=""
    )
    tab.do("campaign.recap.reword", line=second, value="Kicked the door")
    for phone in (Table(storage=tab.storage), Table().restore(tab.backup())):
        recap = phone.recap()
        assert all(words in recap for words in ("- The boss gave up", "| Bo | Kicked the door |"))
        assert "| Ann |" not in recap
    assert "gave up" not in tab.do("campaign.recap.reword", line=turning, value="").recap()


def test_a_long_story_shows_its_latest_rolls_while_the_rest_are_read(tab, monkeypatch):
    monkeypatch.setattr(screen, "PREVIEW_ROLLS", 2)
    for _ in range(3):
        tab.throws(tab.party[0], WIN_BY_3)
    pages, events = [], [event("campaign.recap.show", span="campaign")]
    for _ in range(50):
        events = tab.answers_to(tab.exchange(*events))
        pages.append(tab.text)
    [preview, *_] = (page for page in pages if "Ann made" in page)
    assert ("made 2 rolls" in preview, "to paste" in preview) == (True, False)
    assert "made 3 rolls" in pages[-1]


def test_a_chat_gets_whole_lines_in_messages_that_fit():
    lines = [f"Line {number} 🎲🎲🎲 of the story" for number in range(300)]
    parts = messages([Heading("Night"), Items(lines), Heading("Morning"), Paragraph("🎲" * 1000)])
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= LONGEST_MESSAGE
    assert [line[2:] for part in parts for line in part.splitlines() if line.startswith("•")] == lines
    assert not any(part.endswith("MORNING") for part in parts)


def test_names_cannot_ping_or_format_in_a_chat():
    name = "@everyone **<#1>** `x` ||y|| https://a.example"
    tab = Table().gather(name).start_scene(name, name)
    recap = tab.throws(tab.party[0], WIN_BY_3).recap(language="chat")
    assert not re.search(r"[@*<#`|]|://", recap)


def test_many_headings_and_long_lines_fit_a_chat_too():
    parts = messages([*[Heading("🎲" * 120)] * 30, Paragraph("a" * 665 + " - b")])
    assert all(0 < len(part.encode("utf-16-le")) // 2 <= LONGEST_MESSAGE for part in parts)
    assert parts[-1].endswith("\n• b")


def test_edits_follow_a_roll_into_a_campaign_and_into_every_line():
    tab = Table().gather("Ann")
    roll = tab.throws(tab.party[0], WIN_BY_3 | {"pain": " ".join("4" * 20)}).rolls[0].id
    tab.do("campaign.recap.reword", line=roll, value="Kicked the door").start_scene()
    assert tab.recap("campaign").count("Kicked the door") == 2


def test_a_namesakes_harm_is_their_own():
    tab = Table().gather("Ann", "Ann").start_scene()
    recap = tab.throws(tab.party[1], LOSE_BY_2).throws(tab.party[1], LOSE_BY_2).recap(language="chat")
    assert "Ann (2)’s roll filled Ann (2)’s harm." in recap


def test_trauma_is_a_turning_point():
    tab = Table()
    make(tab, "blades", values={"prowl": 1, "stress": 8})
    set_up(tab, picks=["prowl"], options=["push"]).type_pools(dice="6 1")
    assert turning_points(tab) == ["Ann (Prowl) filled Ann’s Stress and marked Trauma."]
