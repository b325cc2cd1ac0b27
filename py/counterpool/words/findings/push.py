"""Words, tables and charts for the lab's question of whether to push."""

from fractions import Fraction

from counterpool.lab import push
from counterpool.lab.charts import Cell, DataTable, Plot, Series
from counterpool.lab.push import PushFinding
from counterpool.lab.query import Query
from counterpool.lab.survey import SetupOdds
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool
from counterpool.validation.errors import series
from counterpool.words.findings.answers import Answer, AnswerNote, Control, dice_line, in_points, pool_control, unit
from counterpool.words.numbers import percent, plain_number
from counterpool.words.setups import second_throw_name

TITLE = "Pushing, die by die"
COLOURS = ("teal", "purple", "red", "amber", "blue", "grey")


def controls(query: Query) -> list[Control]:
    pushed = push.pushed_pool(query)
    label = "Add dice to" if pushed.value in query.game.pool_ids else "Add to"
    return [pool_control(pushed, label, query.game)]


def to_answer(found: PushFinding) -> Answer:
    pool, game, sizes = found.pool, found.setup.game, list(found.odds)
    curves = [("Success", found.success)]
    if found.dominates:
        curves.append((f"{pool.name} dominates", found.dominates))
    curves += _other_curves(found)
    coloured = zip(curves, COLOURS, strict=False)
    lines = [Series(name, colour, list(chances.values())) for (name, chances), colour in coloured]
    title = TITLE if isinstance(pool, Pool) else "Pushing, point by point"
    x_title = f"{pool.name} dice" if isinstance(pool, Pool) and pool.name.lower() != "dice" else pool.name
    plot = Plot(title, x_title, "Chance", list(map(plain_number, sizes)), lines, lines=True, numeric=True)

    head = [x_title]
    rows: list[list[Cell]] = [[size] for size in sizes]
    for name, chances in curves:
        head += [name, f"{name}: added"]
        for size, row in zip(sizes, rows, strict=True):
            row += [chances[size], _added(chances, size) if size - 1 in chances else None]
    grid = DataTable(title, head, rows)
    if game.again and found.again:
        return _led_by_the_throw(game.again.name, found, plot, grid)
    notes = [AnswerNote(second_throw(game, found.again))] if game.again else []
    return Answer(_sentence(found), [plot], [grid], notes, dice_line(found.setup, [pool.id]))


def _led_by_the_throw(name: str, found: PushFinding, by_size: Plot, sizes: DataTable) -> Answer:
    """An answer that starts with the game's second throw, since that is what its players mean by pushing."""
    game = found.setup.game
    rows = _either_way(game, found.again)
    labels, never, always = zip(*rows, strict=True)
    bars = [Series("Never", "grey", never), Series("Always", "blue", always)]
    plots = [Plot(f"Taking {name}", "Chance of", "Chance", labels, bars), by_size]
    grids = [DataTable(name, ("Chance of", "Never", "Always"), rows), sizes]
    notes = [AnswerNote(_sentence(found))]
    return Answer(second_throw(game, found.again), plots, grids, notes, dice_line(found.setup), leads_with_chart=True)


def second_throw(game: Game, odds: dict[bool, SetupOdds]) -> str:
    name = game.again.name if game.again else ""
    if not odds:
        return f"{name} depends on which dice the player chooses, so it gets its odds at the table, after the roll."
    changes = [
        f"{what} from {percent(never, 1)} to {percent(always, 1)}"
        for what, never, always in _either_way(game, odds)
        if never != always
    ]
    return (
        f"Always taking {second_throw_name(game)} moves {series(changes)}."
        if changes
        else f"{name} changes nothing with these dice."
    )


def _either_way(game: Game, odds: dict[bool, SetupOdds]) -> list[tuple[str, Fraction, Fraction]]:
    never, always = odds[False], odds[True]
    flags = [(flag.name, never.flags[flag.id], always.flags[flag.id]) for flag in game.flags]
    return [("Success", never.success, always.success), *flags]


def _other_curves(found: PushFinding) -> list[tuple[str, dict[int, Fraction]]]:
    """The flags that can come up and, where dice do nothing for success, the outcomes that they do move."""
    game, by_size = found.setup.game, found.odds.items()
    flags = [(flag.name, {size: odds.flags[flag.id] for size, odds in by_size}) for flag in game.flags]
    curves = [(name, chances) for name, chances in flags if any(chances.values())]
    if _varies(found.success) or game.compares_hits:
        return curves
    outcomes = [
        (f"Outcome: {outcome.name}", {size: odds.outcomes[outcome.id] for size, odds in by_size})
        for outcome in game.outcomes
    ]
    return curves + [(name, chances) for name, chances in outcomes if _varies(chances)]


def _varies(chances: dict[int, Fraction]) -> bool:
    return len(set(chances.values())) > 1


def other_effects(game: Game, before: SetupOdds, after: SetupOdds) -> list[str]:
    """What is added to each flag and, if success stays as it is, to the outcomes that become likelier."""
    changes = [(flag.name, after.flags[flag.id] - before.flags[flag.id]) for flag in game.flags]
    if before.success == after.success:
        for outcome in game.outcomes:
            change = after.outcomes[outcome.id] - before.outcomes[outcome.id]
            changes.append((outcome.name, max(Fraction(), change)))
    return [f"{in_points(change)} to “{name}”" for name, change in changes if change]


def _sentence(found: PushFinding) -> str:
    pool = found.pool
    now = found.setup.sizes[pool.id]
    gain = _added(found.success, now + 1)
    effects = [f"{in_points(gain)} to success", *other_effects(found.setup.game, found.odds[now], found.odds[now + 1])]
    balance = ""
    if found.dominates:
        risk = _added(found.dominates, now + 1)
        effects.append(f"{in_points(risk)} to {pool.name} dominating")
        if push.is_risky(found.setup.game, pool):
            balance = ": it adds " + ("at least as much success as risk" if gain >= risk else "more risk than success")
    step = f"from {plain_number(now)} to {plain_number(now + 1)}"
    return f"One more {unit(pool)}, {step}, adds {series(effects)}{balance}."


def _added(chances: dict[int, Fraction], size: int) -> Fraction:
    return chances[size] - chances[size - 1]
