"""A game's sheet, its named rolls and their options, as written rules."""

from collections.abc import Callable, Iterator

from counterpool.rules.formulas.tree import Operation, Reading, ReadingSource, Tree
from counterpool.rules.game import Effects, Game
from counterpool.rules.sheet import PICKED, LineList, Look, NamedRoll, RatingGroup, RollOption, SheetRules, SheetTrack
from counterpool.validation.errors import series
from counterpool.words.formulas import Words, margin_name
from counterpool.words.named_rolls import amount_of, cost_words
from counterpool.words.numbers import count, plain_number, signed
from counterpool.words.pools import dice_of, is_just_dice


def sheet_rules(game: Game, rules: SheetRules, dice_rules: Callable[[Game], list[str]]) -> Iterator[str]:
    """`dice_rules` writes the rules of a named roll that has dice of its own."""
    words = Words(game, names=rules.names | {PICKED: "the picked rating"})
    yield from (_group(words, group) for group in rules.groups)
    yield from map(_list, rules.lists)
    yield from (_track(words, rules, track) for track in rules.tracks)
    yield from _effects(game, game.effects, "A roll")
    for roll in rules.rolls:
        own = game.for_roll(roll.id)
        yield " ".join([f"“{roll.name}” is a roll from the sheet.", *_roll(words, own, roll), roll.meaning]).strip()
        if roll.rules:
            yield " ".join([f"“{roll.name}” has its own dice.", *dice_rules(own)])
        yield from _effects(own, roll.effects or (), f"“{roll.name}”")
    yield from (_option(words, rules, each) for each in rules.options if not (each.only_describes and each.group))
    yield from _limits(rules)


def _scale(scale: range) -> str:
    return f"from {plain_number(scale[0])} to {plain_number(scale[-1])}"


def _group(words: Words, group: RatingGroup) -> str:
    names = series(rating.name for rating in group.ratings)
    rated = f"{group.name}: {names}, rated {_scale(group.scale)}." if group.ratings else ""
    if group.formula is None:
        return rated
    above_0 = [Operation(">", (Reading(ReadingSource.SIZE, rating.id), 0)) for rating in group.ratings]
    if _summands(group.formula.tree) == above_0:
        return f"{rated} {group.name} itself is how many of those are above 0."
    return f"{rated} {group.name} is {words.phrase(group.formula.tree)}.".strip()


def _summands(tree: Tree) -> list[Tree]:
    if isinstance(tree, Operation) and tree.sign == "+":
        return [summand for part in tree.parts for summand in _summands(part)]
    return [tree]


def _list(listed: LineList) -> str:
    if listed.scale is None:
        return f"The player writes their own lines under {listed.name}."
    steps = [f"{signed(value)} {listed.step_name(value)}" for value in listed.scale] if listed.ladder else []
    return f"The player names their own {listed.name}, rated {series(steps, 'or') if steps else _scale(listed.scale)}."


def _track(words: Words, rules: SheetRules, track: SheetTrack) -> str:
    size = words.phrase(track.boxes.tree)
    if track.look is Look.COUNTER:
        return f"{track.name}: a counter that starts at {track.start}, and goes up to {size}."
    kind = "a clock" if track.look is Look.CLOCK else "a track"
    length = f"{size} boxes" if isinstance(track.boxes.tree, int) else f"as many boxes as {size}"
    rule = f"{track.name}: {kind} with {length}."
    if track.start:
        rule += f" A new character has {track.start} marked."
    if track.overflows:
        return f"{rule} Filling the last one clears it, and marks 1 {rules.track(track.overflows).name}."
    return f"{rule} When it is full, each new mark makes one box {track.worse.lower()}." if track.worse else rule


def _effects(game: Game, effects: Effects, subject: str) -> Iterator[str]:
    words = Words(game)
    for track_id, formula in effects:
        track, (test, amount) = game.sheet.track(track_id), _test_and_amount(words, formula.tree)
        if game.again and test == Reading(ReadingSource.PUSHED):
            yield f"Throwing again with “{game.again.name}” {_change(words, track, amount)}."
        elif test:
            yield f"{subject} {_change(words, track, amount)} if {words.clause(test)}."
        else:
            yield f"{subject} {_change(words, track, amount)}."


def _test_and_amount(words: Words, tree: Tree) -> tuple[Tree | None, Tree]:
    """Split an effect such as `pushed * banes` into when it applies and how much."""
    if words.is_a_test(tree):
        return tree, 1
    if isinstance(tree, Operation) and tree.sign == "*" and words.is_a_test(tree.parts[0]):
        return tree.parts[0], tree.parts[1]
    return None, tree


def _change(words: Words, track: SheetTrack, tree: Tree) -> str:
    """Such as "marks 1 Stress" or "clears Stress equal to the highest die"."""
    raises, lowers = ("gives", "takes") if track.look is Look.COUNTER else ("marks", "clears")
    match tree:
        case Operation("if", (test, then, otherwise)):
            first, second = _change(words, track, then), _change(words, track, otherwise)
            return f"{first} if {words.clause(test)}, and otherwise {second}"
        case Operation("-", (0, int(amount))):
            return f"{lowers} {amount_of(track, amount)}"
        case Operation("-", (0, amount)):
            return f"{lowers} {track.name} equal to {words.phrase(amount)}"
        case int(amount):
            return f"{lowers if amount < 0 else raises} {amount_of(track, abs(amount))}"
    return f"{raises} {track.name} equal to {words.phrase(tree)}"


def _roll(words: Words, game: Game, roll: NamedRoll) -> Iterator[str]:
    rules = game.sheet
    if roll.when:
        yield f"It can be chosen only while {words.clause(roll.when.tree)}."
    if roll.picks:
        sources = {each.id: each.name for each in rules.groups} | {each.id: each.name for each in rules.lists}
        choices = [series((sources[key] for key in roll.values), "or")] if roll.values else []
        if roll.ratings:
            choices.append(f"{count(roll.picks, 'rating')} from {series((sources[key] for key in roll.ratings), 'or')}")
        yield f"The player picks {', or '.join(choices)}."
    if roll.picks > 1:
        words = Words(game, names={**words.names, PICKED: "the sum of the picked ratings"})
    for key, formula in roll.sets:
        if formula.text == key:
            yield f"{game.sized[key].name} comes from the sheet."
        else:
            yield f"{_parameter_name(game, key)} is {words.phrase(formula.tree)}."
    if roll.modifier:
        yield f"A modifier adds to {_parameter_name(game, roll.modifier).replace('The ', 'the ')}."


def _parameter_name(game: Game, key: str) -> str:
    if key not in game.pool_ids:
        return game.sized[key].name
    return "The number of dice" if is_just_dice(game.pool(key)) else f"The number of {game.pool(key).name} dice"


def _option(words: Words, rules: SheetRules, option: RollOption) -> str:
    game = words.game.for_roll(option.rolls[0]) if option.rolls else words.game
    does = [f"adds {plain_number(option.bonus)} to {margin_name(game)}"] if option.bonus else []
    for key, amount in option.adds:
        what = dice_of(game.pool(key), abs(amount)) if key in game.pool_ids else f"{abs(amount)} {game.sized[key].name}"
        does.append(f"{'adds' if amount > 0 else 'takes away'} {what}")
    if option.throws_again:
        does.append("throws the player’s dice again")
    if option.cost:
        does.append(f"costs {'the helper ' * option.by_helper}{cost_words(rules, option)}")
    moment = "after" if option.is_after else "before"
    sentences = [f"“{option.name}”, {moment} the throw, {series(does or ['is noted'])}."]
    rolls = [roll.name for roll in rules.rolls if option in rules.options_for(roll.id)]
    sentences += [f"It is only for {series(rolls)}."] if 0 < len(rolls) < len(rules.rolls) else []
    sentences += [f"It is allowed only while {words.clause(option.when.tree)}."] if option.when else []
    return " ".join([*sentences, option.meaning]).strip()


def _limits(rules: SheetRules) -> Iterator[str]:
    """The limits that several options share."""
    for group in dict.fromkeys(option.group for option in rules.options if option.group):
        members = [option for option in rules.options if option.group == group]
        usual = "".join(f" It is {each.name} unless the player chooses another." for each in members if each.is_usual)
        yield f"{group}: a roll takes at most one of {series(each.name for each in members)}.{usual}"
    for listed in rules.lists:
        if users := [f"“{option.name}”" for option in rules.options if option.each == listed.id]:
            yield f"Each line of {listed.name} can be used once in a roll, for {series(users, 'or')}."
