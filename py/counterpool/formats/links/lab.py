"""A lab question as a plain link."""

from dataclasses import replace

from counterpool.formats.links import plain
from counterpool.formats.talents import read_talent_word, talent_word
from counterpool.lab.query import FIRST, OTHERS, Query, Question, checked_target
from counterpool.lab.varying import is_in_the_numbers
from counterpool.play.table.derive import notation_setup
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import named_roll
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError, quote

PREFIX = "lab."
NAMED_ROLL = "roll."  # before its id, among the words that follow a set-up
AGAIN, WITH, TOTAL, MEAN = "again", "with", "total", "mean"


def read_query(params: plain.Params, setup: Setup) -> Query:
    keys = {key.removeprefix(PREFIX): value for key, value in params.items() if key.startswith(PREFIX)}
    usual = Question.COMPARE if setup.is_notation else Question.ROLL
    question = Question(checks.choice(keys.pop("q", usual), "question", Question))
    setup = replace(setup.numbers, again=bool(checks.whole(keys.pop(AGAIN, 0), PREFIX + AGAIN, 0, 1))).checked()
    words = keys.pop(WITH, "").split(",")
    included = tuple(filter(is_in_the_numbers, (read_talent_word(word, setup.game) for word in words if word)))
    targets = {FIRST: keys.pop(TOTAL, MEAN)} if setup.is_notation else {}
    others = {}
    for slot in OTHERS:
        if slot in keys and question is Question.COMPARE:
            word = keys.pop(slot)
            if ":" in word:
                notation, _, targets[slot] = word.rpartition(":")
                others[slot] = notation_setup(notation)
            else:
                others[slot] = _read_setup_token(word)
    totals = {slot: checked_target(total) for slot, total in targets.items() if total not in ("", MEAN)}
    target = totals.get(next(iter(targets), FIRST))
    others |= {slot: _needing(others[slot], total) for slot, total in totals.items() if total != target}
    return Query(question, setup, keys, others, included=included, target=target)


def _needing(setup: Setup, total: int) -> Setup:
    """Notation that a link gives a target of its own, as a test against that."""
    repeats, mark, dice = setup.rules.name.rpartition("#")
    return notation_setup(f"{repeats}{mark}({dice})>={total}")


def query_params(query: Query) -> dict[str, object]:
    keys: dict[str, object] = {"q": query.question.value, **query.params}
    if query.setup.again:
        keys[AGAIN] = 1
    if query.included:
        keys[WITH] = ",".join(map(talent_word, query.included))
    target = MEAN if query.target is None else query.target
    if query.setup.is_notation and query.target is not None:
        keys[TOTAL] = target
    for slot, setup in query.others.items():
        # The target always ends the word, since a last ! or bracket would be taken for a sentence's.
        keys[slot] = f"{setup.rules.id}:{target}" if setup.is_notation else _setup_token(setup)
    return plain.setup_params(query.setup) | {"ui.view": "lab"} | {PREFIX + key: value for key, value in keys.items()}


def address_of(target: Setup | Query | str) -> str:
    """Where a link in a finding leads."""
    if isinstance(target, str):
        return target
    return "#" + plain.join(query_params(target) if isinstance(target, Query) else plain.setup_params(target))


def _setup_token(setup: Setup) -> str:
    """A set-up as one word of a link: its game, sizes and any bonus with dots between, and then what else it uses."""
    game = setup.rules.game
    numbers = [setup.sizes[parameter.id] for parameter in game.parameters]
    if setup.bonus:
        numbers.append(setup.bonus)
    words = [".".join([plain.game_token(game.basic), *map(str, numbers)]), *map(talent_word, setup.talents)]
    if game.roll_id:
        words.append(NAMED_ROLL + game.roll_id)
    return ",".join([*words, AGAIN] if setup.again else words)


def _read_setup_token(token: str) -> Setup:
    first, *extras = token.split(",")
    name, *numbers = first.split(".")
    game = plain.read_game_token(name)
    for word in [word for word in extras if word.startswith(NAMED_ROLL)]:
        game = named_roll(game, word.removeprefix(NAMED_ROLL))
        extras.remove(word)
    parameters = [parameter.id for parameter in game.parameters]
    if not 0 <= len(numbers) - len(parameters) <= 1:
        what = "pools and numbers" if game.numbers else "pools"
        raise CounterpoolError(f"{quote(token)} needs a size for each of the {len(parameters)} {what} of {game.name}.")
    bonus = checks.bonus(numbers[-1]) if len(numbers) > len(parameters) else 0
    sizes = game.sizes(dict(zip(parameters, numbers, strict=False)))
    setup = Setup(Rules(game), sizes, bonus=bonus, again=AGAIN in extras)
    return setup.using(read_talent_word(word, game) for word in extras if word != AGAIN).checked().numbers
