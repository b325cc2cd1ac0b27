"""The odds of games with every part, against going through every roll as the table plays it."""

import math
import os
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from counterpool import CounterpoolError, list_games, load_game, odds, roll
from counterpool.chances import dominance, outlook
from counterpool.chances.margins import is_plain
from counterpool.chances.work import finish
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.formats.gamefile import read_game, write_game
from counterpool.play.table.rethrows import Rethrow
from counterpool.play.table.roll import unthrown
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.play.table.throwing import first_throw, second_throw, with_misses_thrown
from counterpool.rules.again import barring
from counterpool.rules.scoring import score
from counterpool.rules.talents import Effect, Talent
from counterpool.validation.errors import WorkLimitError
from counterpool.words import rulebook
from support.rich_games import every_way, rich_game, small_sizes, some_talents

MORE = int(os.environ.get("COUNTERPOOL_SEEDS", "1"))  # for a longer search than each test run can afford


def played(setup, rng):
    _, first = first_throw(setup, list(setup.game.pools), {}, rng)
    return with_misses_thrown(unthrown("r", "", setup).after(first), rng)


def scored(setup, rng):
    made = played(setup, rng)
    if not setup.again or barring(made.result):
        return made.result
    for offer in made.offers:
        return made.after(second_throw(made, offer, offer.handful(offer.free.places), {}, rng)).result
    return score(made.game, made.faces, setup.sizes, setup.bonus, made.faces)  # It is taken even if every die is kept.


def facts_of(result):
    yield "outcome", result.outcome
    yield from (("flag", flag) for flag in result.flags)
    yield "margin", result.margin
    if result.dominant:
        yield "dominant", result.dominant
        yield "joint", (result.margin, result.dominant)
        yield "won", (result.game.ending(result.outcome).success, result.dominant)


def claims(setup):
    """All that can be given exactly. Some rules for exploding or cancelling dice allow only part."""
    game, sizes, bonus = setup.game, setup.sizes, setup.bonus

    def joint():
        table = finish(dominance.joint(game, sizes, bonus))
        return {(won, pool): table.chance(game, pool, won) for pool in game.contenders for won in (True, False)}

    questions = {"outcome": lambda: setup.outcomes, "flag": lambda: setup.flags, "won": joint}
    questions["dominant"] = lambda: finish(dominance.dominant(game, sizes, bonus))
    if game.has_margin:
        questions["margin"] = lambda: setup.margins.chances()
        questions["joint"] = lambda: finish(dominance.joint(game, sizes, bonus)).chances()
    for kind, ask in questions.items():
        try:
            yield kind, ask()
        except WorkLimitError:
            assert any(pool.explodes or pool.cancels for pool in game.pools)


def a_setup(rng, *, explodes):
    game = rich_game(rng, explodes=explodes)
    setup = Setup(Rules(game), small_sizes(rng, game), talents=some_talents(rng, game))
    return replace(setup, bonus=rng.randint(-1, 1) * game.has_margin, again=bool(game.again) and rng.random() < 0.8)


@pytest.mark.parametrize(("explodes", "games", "depth"), [(False, 120, 6), (True, 40, 6)])
@pytest.mark.long
def test_random_games_agree_with_every_roll(explodes, games, depth):
    exact = 0
    for seed in range(games * MORE):
        setup = a_setup(random.Random(seed), explodes=explodes)
        counted, unfinished = every_way(lambda rng, setup=setup: facts_of(scored(setup, rng)), depth)
        exact += not unfinished
        for kind, chances in claims(setup):
            for key in {*chances, *(key for its_kind, key in counted if its_kind == kind)}:
                least = counted[kind, key]
                assert least <= chances.get(key, 0) <= least + unfinished, (seed, kind, key, write_game(setup.game))
    assert explodes or exact > 0.8 * games * MORE


@pytest.mark.parametrize("explodes", [False, True])
def test_a_second_throw_has_the_odds_of_the_dice_that_are_lying_there(explodes):
    tried = 0
    for seed in range(80 * MORE):
        rng = random.Random(seed)
        setup = a_setup(rng, explodes=explodes)
        setup = replace(setup, again=False, talents=(*setup.talents, Talent(Effect.PICKS, value=2)))
        made = played(setup, rng)
        while made.offers:
            offer = rng.choice(made.offers)
            free = [(pool, place) for pool, places in offer.free.places.items() for place in places]
            spots = rng.sample(free, min(2, len(free))) if offer.picks else free
            handful = offer.handful({pool: tuple(at for its, at in spots if its == pool) for pool, _ in spots})

            def after(rng, made=made, offer=offer, handful=handful):
                return made.after(second_throw(made, offer, handful, {}, rng))

            try:
                found = finish(outlook.prospect(made.result, handful, is_the_games=offer.kind is Rethrow.GAME))
            except WorkLimitError:
                assert explodes
                break
            counted, unfinished = every_way(lambda rng: facts_of(after(rng).result), 5)
            for kind, chances in (("outcome", found.outcomes), ("flag", found.flags), ("dominant", found.dominant)):
                for key, chance in chances.items():
                    assert counted[kind, key] <= chance <= counted[kind, key] + unfinished, (seed, kind, key)
            if setup.game.has_margin:
                higher = sum(p for (kind, key), p in counted.items() if kind == "margin" and key > made.result.margin)
                assert higher <= found.higher <= higher + unfinished, seed
            made, tried = after(rng), tried + 1
    assert tried > 50


def test_random_games_survive_their_file_and_have_rules_in_words():
    for seed in range(150):
        game = rich_game(random.Random(seed), explodes=True)
        assert read_game(write_game(game).encode()) == game == game_from_data(game_to_data(game))
        assert len(rulebook.written_rules(game)) > len(game.outcomes)


TALENTS = [
    [Talent(Effect.FACES, "stat")],
    [Talent(Effect.MISSES, "chaos")],
    [Talent(Effect.MISSES, "order"), Talent(Effect.FACES, "order", 2), Talent(Effect.MISSES, "stat")],
    [Talent(Effect.DICE, "order"), Talent(Effect.HITS)],
]


@pytest.mark.parametrize("talents", TALENTS)
@pytest.mark.long
def test_talents_have_exact_joint_odds(talents):
    setup = Setup(Rules(load_game("order-chaos")), {"order": 1, "stat": 1, "chaos": 1, "pain": 1}).using(talents)
    if len(talents) == 3:
        setup = setup.with_dice({"chaos": 0})
    counted, unfinished = every_way(lambda rng: facts_of(scored(setup, rng)))
    assert not unfinished
    for kind, chances in claims(setup):
        assert {key: p for key, p in chances.items() if p} == {key: p for (k, key), p in counted.items() if k == kind}


@pytest.mark.parametrize("sizes", [(3, 3, 2, 5), (4, 0, 3, 2)])
@pytest.mark.parametrize("talents", TALENTS)
def test_the_race_and_the_hands_agree(talents, sizes, monkeypatch):
    game = load_game("order-chaos")
    setup = Setup(Rules(game), dict(zip(game.pool_ids, sizes, strict=True))).using(talents)
    by_hands = replace(setup.game, margin=_the_usual_margin())
    assert is_plain(setup.game)
    assert not is_plain(by_hands)
    expected = finish(dominance.joint(by_hands, setup.sizes, setup.bonus)).chances()
    assert finish(dominance.joint(setup.game, setup.sizes, setup.bonus)).chances() == expected
    monkeypatch.setattr(dominance, "LONG_BITS", 0)
    assert finish(dominance.joint(setup.game, setup.sizes, setup.bonus)).chances() == expected
    assert finish(dominance.dominant(setup.game, setup.sizes)) == finish(dominance.dominant(by_hands, setup.sizes))


def _the_usual_margin():
    return game_from_data(game_to_data(load_game("order-chaos")) | {"margin": "hits - pain.hits"}).margin


@pytest.mark.parametrize("game_id", list_games())
@pytest.mark.long
def test_rolled_frequencies_follow_the_odds(game_id):
    game, rng, rolls = load_game(game_id), random.Random(game_id), 1500
    again = bool(game.again and not game.again.picks)
    chances = odds(game, game.starting, again=again)
    seen = Counter(fact for _ in range(rolls) for fact in facts_of(roll(game, game.starting, rng, again=again)))
    for kind, expected in (("outcome", chances.outcomes), ("flag", chances.flags), ("margin", chances.margins)):
        for key, chance in expected.items():
            assert abs(seen[kind, key] - rolls * chance) <= 4.5 * math.sqrt(rolls * chance * (1 - chance)) + 1


def test_exploding_margins_are_each_exact_and_leave_out_less_than_a_billionth():
    margins = odds(load_game("chronicles"), {"dice": 1}).margins
    assert (margins[0], margins[1], margins[2]) == (Fraction(7, 10), Fraction(27, 100), Fraction(27, 1000))
    assert 0 < 1 - sum(margins.values()) < Fraction(1, 10**9)


def one_pool(when, **pool):
    outcomes = [{"id": "success", "when": when}, {"id": "failure"}]
    pools = [{"id": "ours", "side": "player"} | pool, {"id": "theirs", "side": "opposition"} | pool]
    return game_from_data({"name": "Trial", "die": 100, "pools": pools, "outcomes": outcomes})


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (one_pool("total * theirs.total % 97 = 3"), "times the work limit"),
        (one_pool("margin >= 1", hits="51+", explodes=[100]), "both for and against"),
        (one_pool("hits % 2", hits="51+", explodes=[100]), "every number of explosions"),
        (load_game("neon-city"), "times the work limit"),
    ],
)
def test_odds_that_cannot_be_given_are_refused_before_any_work_and_the_roll_still_works(game, cause):
    sizes = dict.fromkeys(game.pool_ids, 100)
    with pytest.raises(CounterpoolError, match=cause):
        next(outlook.outcomes(game, sizes))
    assert roll(game, sizes).outcome in [outcome.id for outcome in game.outcomes]
