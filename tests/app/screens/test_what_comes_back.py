"""What a contest or a scene sets aside comes back as it was."""

from support.live import table_of
from support.scenes import Table


def test_the_difficulty_comes_back_after_a_contest():
    tab = Table().gather("Ann", "Bo", game="fringe")
    before = tab.choose_roller(tab.party[0]).do("table.pools.against", value="4").sizes
    assert tab.do("table.participants.join", role="oppose", character=tab.party[1], **{"pick-3": "on"}).sizes[-1] == 2
    assert tab.restart().do("table.participants.end_contest").sizes == before


def test_the_difficulty_comes_back_after_another_players_oppose():
    _, ann, bo = table_of("Ann", "Bo", game="fringe")
    before = ann.do("table.pools.against", value="4").sizes
    bo.do("table.assists.offer", role="oppose", whose=ann.person, **{"pick-3": "on"})
    assert ann.sizes[-1] == 2
    assert ann.roll().sizes == before


def test_a_once_a_scene_talent_comes_back_unticked():
    tab = Table().play_example("order-chaos").start_scene()
    tab.edit(tab.character).do("characters.sheet.trait_once", trait="2", value="on")
    assert tab.go("table").pick("2").roll().app.current.roll.setup.bonus == 1
    assert tab.start_scene("The pier").go("table").roll().app.current.roll.setup.bonus == 0
    assert [trait.is_spent for trait in tab.sheet.traits] == [False, False]
