"""Replies by link that are missed, pasted out of order, taken back or removed."""

from itertools import combinations

import pytest

from support.controls import press
from support.groups import ByLink, id_of, state_of
from support.scenes import LOSE_BY_2, WIN_BY_3, WIN_BY_CHAOS, Table


def three_replies():
    """A game master, and the replies of a player who changes their sheet in another way before each."""
    group = ByLink("Ann").start_scene()
    ann, replies = group.players["Ann"], []
    for faces, action, change in (
        (WIN_BY_CHAOS, "characters.sheet.rating", {"rating": "stats/Power", "value": "5"}),
        (LOSE_BY_2, "characters.sheet.add_talent", {"name": "Lucky", "number": "1"}),
        (WIN_BY_3, "characters.sheet.remove_trait", {"trait": "2"}),
    ):
        group.call()
        ann.edit(ann.party[0]).do(action, **change)
        if (roll := group.roll("Ann", faces)) in ann.debts:
            ann.do("components.debts.take", roll=roll)
        replies.append(ann.send())
    return group, replies


def sheet_on(tab):
    sheet = tab.app.library.character(id_of(tab, "Ann"))
    return sheet.pools, sheet.stats, sheet.traits, sheet.tracks


@pytest.mark.parametrize("earlier", [each for size in range(3) for each in combinations(range(2), size)], ids=str)
@pytest.mark.parametrize("is_latest_first", [False, True])
@pytest.mark.long
def test_any_replies_that_include_the_latest_give_the_players_sheet(earlier, is_latest_first):
    group, replies = three_replies()
    for number in [2, *earlier] if is_latest_first else [*earlier, 2]:
        group.master.paste(replies[number])
    assert sheet_on(group.master) == sheet_on(group.players["Ann"])


def test_a_paste_can_be_undone_and_made_again():
    group, replies = three_replies()
    master, before = group.master, sheet_on(group.master)
    master.paste(*replies).undo()
    assert (sheet_on(master), master.levels(group.foe), master.grid) == (before, {"Clock": 0}, {})
    master.paste(*replies)
    assert sheet_on(master) == sheet_on(group.players["Ann"])
    assert sorted(master.grid) == [1, 2, 3]


def test_a_struck_reply_stays_out_when_the_chat_is_pasted_again():
    group = ByLink("Ann").start_scene()
    [roll] = group.play_round(Ann=LOSE_BY_2)
    group.strike(roll)
    assert group.master.paste(*group.chat).grid == {}
    assert state_of(group.master, "Ann")["tracks"] == {}


def test_a_reply_removed_from_a_challenge_stays_out_when_the_chat_is_pasted_again():
    master = Table()
    link = master.challenge_link(name="The bridge", number="4")
    reply = Table().open(link).do("table.pools.who", value="Dee").roll().send()
    press(master.do("shell.nav.close").paste(reply), "campaign.challenge.remove_reply")
    assert "Dee" not in master.paste(reply).regions["screen"]


def test_a_sheets_link_completes_someone_who_joined_by_a_reply():
    master, ann = Table().start_scene(), Table().gather("Ann")
    master.paste(ann.join(master.call()).type_pools(**LOSE_BY_2).send())
    assert sheet_on(master) != sheet_on(ann)
    master.paste("#" + ann.shared("components.share.character", character=ann.party[0]))
    assert sheet_on(master) == sheet_on(ann)


def rename(group, name):
    ann = group.players["Ann"]
    ann.edit(ann.party[0]).do("characters.sheet.rename", value=name)


def test_a_change_reaches_both_of_a_characters_game_masters():
    group, other = ByLink("Ann").start_scene(), Table(seed=5).start_scene(clock="24")
    ann = group.players["Ann"]
    group.play_round(Ann=WIN_BY_3)
    rename(group, "Anna")
    for _ in range(2):
        other.paste(ann.join(other.call()).choose_roller(ann.party[0]).type_pools(**WIN_BY_3).send())
    group.play_round(Ann=WIN_BY_3)
    assert group.master.names == other.names == ["Anna"]


def test_a_change_is_sent_again_after_its_paste_is_undone():
    group = ByLink("Ann").start_scene()
    rename(group, "Anna")
    group.play_round(Ann=WIN_BY_3)
    group.call()
    group.master.undo()
    for _ in range(2):
        group.chat.clear()
        group.answer("Ann", WIN_BY_3)
        group.call()
    assert group.master.names == ["Anna"]


def test_a_player_who_restores_an_older_backup_is_still_heard():
    group = ByLink("Ann").start_scene()
    group.play_round(Ann=WIN_BY_3)
    party, backup = group.players["Ann"].party, group.players["Ann"].backup()
    for _ in range(3):
        group.play_round(Ann=LOSE_BY_2)
    group.players["Ann"] = Table(storage=Table().restore(backup).storage)
    group.players["Ann"].party = party
    rename(group, "Anna")
    group.play_round(Ann=WIN_BY_3)
    assert group.master.names == ["Anna"]


def test_a_game_master_who_restores_an_older_backup_is_still_followed():
    group = ByLink("Ann").start_scene()
    backup = group.master.backup()
    for _ in range(3):
        group.play_round(Ann=WIN_BY_3)
    group.master = Table(storage=Table().restore(backup).storage)
    group.back_to_the_campaign()
    group.master.do("scenes.opponents.renumber", opponent=group.foe, value="9")
    group.call()
    assert group.players["Ann"].sizes[-1] == 9


def test_changes_that_do_not_fit_a_reply_go_in_the_next(monkeypatch):
    monkeypatch.setattr("counterpool.app.sync.player_links.MAX_CHANGES", 2)
    group = ByLink("Ann").start_scene()
    ann = group.players["Ann"]
    for name in "ABC":
        ann.edit(ann.party[0]).do("characters.sheet.add_talent", name=name, number="1")
    for _ in range(3):
        group.play_round(Ann=WIN_BY_3)
    assert sheet_on(group.master) == sheet_on(ann)


def test_a_line_that_no_reply_could_carry_is_refused(monkeypatch):
    monkeypatch.setattr("counterpool.app.screens.components.story_lines.MAX_LINES", 1)
    group = ByLink("Ann").start_scene()
    group.call()
    ann = group.players["Ann"].do("components.story_lines.add", text="One")
    assert "Send your result" in ann.do("components.story_lines.add", text="Two").app.ui.error
    group.answer("Ann", WIN_BY_3)
    group.call()
    assert not ann.do("components.story_lines.add", text="Two").app.ui.error
