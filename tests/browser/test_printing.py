import re

from support.sheet_pages import open_example


def test_each_games_sheet_prints_on_one_page(visit):
    page = visit.open()
    for game in ("blades", "vampire-5", "fate", "order-chaos", "fringe"):
        open_example(page, game)
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, (game, paper)
