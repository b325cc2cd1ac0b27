import pytest

from counterpool.words.rolls import headline
from support.controls import buttons
from support.tab import Tab


def players_half(tab=None):
    return (tab or Tab()).do("table.pools.side", value="player").type_pools(order="342", stat="163", chaos="61")


def game_masters_half():
    return Tab().do("table.pools.side", value="opposition").type_pools(pain="2 1 3 4 3")


def add_pain(tab, faces="21343"):
    return tab.do("table.real.complete").do("table.real.typed", pool="pain", value=faces).do("table.real.use")


def hear(tab, **said):
    return tab.do("table.secret.ask_report").do("table.secret.report", **said)


def test_a_side_alone_says_only_what_to_say_aloud():
    text = players_half().text
    assert "3 hits; best pool Stat, 6-3-1" in text
    assert not any(word in text for word in ("%", "Success", "Failure", "dominates"))


@pytest.mark.parametrize(("bonus", "hits"), [("2", "5 hits"), ("-2", "1 hit"), ("-4", "−1 hit")])
def test_what_the_player_says_includes_the_bonus(bonus, hits):
    player = players_half(Tab().do("table.pools.bonus", value=bonus))
    said = headline(player.app.current.roll)
    assert said == f"{hits}; best pool Stat, 6-3-1"
    assert hear(game_masters_half(), line=said).app.current.roll.margin == add_pain(player).app.current.roll.margin


@pytest.mark.parametrize(
    "said",
    [
        {"line": "3 hits; Stat 6-3-1"},
        {"line": "“3 hits; best pool Stat, 6-3-1.”"},
        {"line": "3 finesse 1 6 3"},
        {"hits": "3", "pool": "stat", "faces": "631"},
    ],
)
def test_the_game_master_enters_what_the_player_said(said):
    tab = hear(game_masters_half(), **said).reload()
    assert tab.verdict == (1, "stat")
    assert tab.app.current.roll.faces == {"pain": (2, 1, 3, 4, 3)}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Stat 6-3-1", "does not start with the hits"),
        ("3 hits", "best pool"),
        ("3 hits; Pain 6", "one of the player’s pools"),
        ("3 hits; Stat 7", "7"),
    ],
)
def test_a_doubtful_report_names_the_cause(line, cause):
    tab = hear(game_masters_half(), line=line)
    assert cause in tab.app.ui.error
    assert tab.app.current.roll.outcome is None


def test_the_game_masters_line_does_not_read_out_pain():
    tab = game_masters_half()
    assert "Say aloud" not in tab.text
    hear(tab, line="3 hits; Stat 6-3-1")
    assert tab.said[-2:] != []
    assert not any("4-3-3" in line or "2 hits" in line or "against 2" in line for line in tab.said)


def test_a_fixed_difficulty_counts_once():
    def phone():
        tab = Tab().do("games.editor.begin", game="order-chaos")
        tab.do("games.editor.change", path="difficulty", value="on").do("games.editor.save")
        return tab.do("table.pools.difficulty", value="2")

    said = headline(players_half(phone()).app.current.roll)
    master = phone().do("table.pools.side", value="opposition").type_pools(pain="6")
    assert hear(master, line=said).app.current.roll.margin == 1


def test_the_players_dice_are_never_invented():
    tab = game_masters_half().do("table.real.complete").do("table.real.use")
    assert "Give the faces of Order" in tab.app.ui.error
    assert list(tab.app.current.roll.faces) == ["pain"]


def test_the_other_sides_dice_complete_the_same_entry():
    assert [roll.margin for roll in add_pain(players_half().reload()).rolls] == [1]


def test_an_announced_verdict_can_be_added():
    tab = players_half().do("table.secret.ask_verdict")
    assert 'value="chaos"' not in tab.regions["dialog"]
    assert tab.do("table.secret.announce", outcome="failure", dominant="pain").reload().verdict == (None, "pain")


def test_back_never_reopens_a_finished_roll():
    tab = players_half()
    tab.go("log").do("log.page.reopen", roll=tab.app.current.roll.id)
    add_pain(tab).back().back()
    assert tab.verdict == (1, "stat")
    assert buttons(tab, "table.real.complete") == []
    assert "finished" in tab.do("table.secret.ask_verdict").app.ui.error


def test_a_stale_tab_cannot_give_a_roll_a_second_ending():
    first = players_half()
    stale = first.reload()
    add_pain(first)
    add_pain(stale, "11111").do("table.rolling.note", value="Close")
    [roll] = first.rolls
    assert roll.faces["pain"] in [(2, 1, 3, 4, 3), (1, 1, 1, 1, 1)]
    assert first.sync().app.current.roll == stale.app.current.roll == roll
    assert roll.note == "Close"


def enter_their_dice(tab, **form):
    tab.do("table.real.complete")
    for pool, faces in {"order": "4 5 6", "stat": "3 6", "chaos": "6 1"}.items():
        tab.do("table.real.typed", pool=pool, value=faces)
    return tab.do("table.real.use", **form)


def test_entering_all_of_the_players_dice_keeps_what_their_talent_adds_and_can_be_corrected():
    player = Tab().play_example("order-chaos").pick("2").do("table.pools.side", value="player")
    player.type_pools(order="4 5 6", stat="3 6", chaos="6 1")
    master = Tab().do("table.pools.side", value="opposition").type_pools(pain="1 2 3 4 5")
    assert enter_their_dice(master).app.current.roll.outcome is None
    assert "Give the hits" in master.app.ui.error

    enter_their_dice(master.do("shell.nav.close"), hits="1")
    assert master.app.current.roll.margin == -1
    enter_their_dice(master, hits=str(player.app.current.roll.report.hits))
    ours, theirs = master.app.current.roll, add_pain(player, "12345").app.current.roll
    assert (ours.margin, ours.outcome, ours.dominant) == (0, theirs.outcome, theirs.dominant)


def test_correcting_a_verdict_gives_its_price_back():
    def announce(dominant):
        return tab.do("table.secret.ask_verdict").do("table.secret.announce", outcome="success", dominant=dominant)

    tab = Tab().play_example("order-chaos").do("campaign.settings.corruption", value="on")
    tab.do("table.pools.side", value="player").type_pools(order="342", stat="13", chaos="66")
    announce("chaos").do("components.debts.take", roll=tab.debts[0])
    assert tab.sheet.pools == {"order": 2, "chaos": 1}
    assert (announce("pain").sheet.pools, tab.debts) == ({"order": 3, "chaos": 0}, [])
    assert len(announce("chaos").debts) == 1
