"""A set-up in words."""

from collections.abc import Mapping

from counterpool.play.campaign.opponent import (
    Opponent,
    can_be_either,
    can_be_opposed,
    is_difficulty,
    opposing_parameter,
)
from counterpool.play.table.derive import unnamed_dice
from counterpool.play.table.setup import Owner, Setup
from counterpool.rules.again import policy_of
from counterpool.rules.game import Game, Outcome
from counterpool.rules.pools import OPPOSITION, PLAYER, Parameter, Pool
from counterpool.words.numbers import count, plain_number, signed
from counterpool.words.talents import effect_words

FEW_PARAMETERS = 2


def pools_line(game: Game, sizes: Mapping[str, int], bonus: int = 0, automatic: int = 0) -> str:
    """A roll in a line, such as "Order 3, Stat 3, Chaos 2 against Pain 5". Pools not in `sizes` are left out."""
    has_difficulty = game.difficulty and bonus < automatic
    players = [parameter for parameter in game.parameters_of(PLAYER) if _is_worth_saying(game, parameter, sizes)]
    mine = [_parameter(parameter, sizes) for parameter in players]
    theirs = [
        _parameter(parameter, sizes)
        for parameter in game.parameters_of(OPPOSITION)
        if _is_worth_saying(game, parameter, sizes) and (sizes[parameter.id] or not has_difficulty)
    ]
    if has_difficulty:
        theirs.append(f"difficulty {automatic - bonus}")
        bonus = automatic
    if bonus:
        mine.append(f"bonus {signed(bonus)}")
    return " against ".join(", ".join(side) for side in (mine, theirs) if side)


def _parameter(parameter: Parameter, sizes: Mapping[str, int]) -> str:
    return f"{parameter.name} {plain_number(sizes[parameter.id])}"


def _is_worth_saying(game: Game, parameter: Parameter, sizes: Mapping[str, int]) -> bool:
    """Whether to mention a pool or a number. In a game that has many, those at 0 are left out."""
    if parameter.id not in sizes:
        return False
    rolls_when_empty = isinstance(parameter, Pool) and parameter.empty
    is_idle = not sizes[parameter.id] and not parameter.default and not rolls_when_empty
    return not is_idle or len(game.parameters) <= FEW_PARAMETERS or game.compares_hits


def setup_line(setup: Setup) -> str:
    game = setup.game
    if setup.notation:
        return setup.notation.name
    line = pools_line(game, setup.sizes, setup.bonus, setup.automatic) or game.name
    extras = [effect_words(talent, game) for talent in setup.talents]
    if setup.again and game.again:
        extras.append(f"always taking {second_throw_name(game)}")
    return f"{line} ({'; '.join(extras)})" if extras else line


def second_throw_name(game: Game) -> str:
    """The second throw as it is always taken, such as "Push" or "Willpower on up to 3 misses"."""
    return " on ".join(filter(None, [game.again.name if game.again else "", policy_of(game)]))


def terms_line(setup: Setup) -> str:
    """The named terms, such as "Brawn +3, Wounded −2"."""
    return ", ".join(f"{term.name} {signed(term.value)}".strip() for term in setup.terms)


def opposition_line(setup: Setup) -> str:
    """What a challenge or an opponent brings, such as "Pain 5" or "difficulty −3", whatever the roller adds.

    It is empty in a game where nothing opposes a roll.
    """
    game = setup.game
    sizes = unnamed_dice(setup.dice, game, OPPOSITION)
    if game.terms:
        return f"difficulty {signed(-setup.difficulty_dice)}"
    return pools_line(game, sizes, setup.opposing_bonus) or ("no opposition" if can_be_opposed(game) else "")


def with_opposition(name: str, setup: Setup) -> str:
    """A name, and then whatever its challenge or opponent brings."""
    return ", ".join(filter(None, [name, opposition_line(setup)]))


def opposition_name(game: Game, fixed: bool = False) -> str:
    """What the game master's number is called."""
    parameter = opposing_parameter(game)
    return "Difficulty" if parameter is None or is_difficulty(game, fixed) else parameter.name


def opponent_number(game: Game, opponent: Opponent) -> str:
    """An opponent's number as text. In a game that has both pools and fixed difficulties, it says which it is."""
    if not can_be_either(game):
        return str(opponent.number)
    return f"difficulty {opponent.number}" if opponent.fixed else count(opponent.number, "die", "dice")


def outcome_name(setup: Setup, outcome: Outcome) -> str:
    """An outcome's name. In a contest, one that is simply a win, a tie or a loss is called that."""
    if not setup.rival or not setup.game.compares_hits:
        return outcome.name
    names: dict[tuple[int | None, int | None], str] = {
        (1, None): f"{setup.who or 'The player'} wins",
        (0, 0): "Stalemate",
        (None, -1): f"{setup.rival} wins",
    }
    return names.get((outcome.low, outcome.high), outcome.name)


def owner_name(owner: Owner, who: str) -> str:
    names = {
        Owner.ROLLER: who or "The roller",
        Owner.HELPER: "Helper",
        Owner.DIFFICULTY: "Difficulty",
        Owner.RIVAL: "Opponent",
        Owner.CIRCUMSTANCES: "Circumstances",
    }
    return names[owner]


def rules_name(setup: Setup) -> str:
    """The game's name, or the notation with any label that is not the roll's name already."""
    return setup.rules.id if setup.notation and setup.notation.label != setup.name else setup.rules.name
