"""A roll at the table in words, whether complete or as one side of a secret roll sees it."""

from counterpool.play.campaign.settlement import Objection
from counterpool.play.table import rethrows
from counterpool.play.table.rethrows import Rethrow
from counterpool.play.table.roll import Report, Roll, Source, Throw
from counterpool.rules.game import Game
from counterpool.rules.pools import Pool
from counterpool.validation.errors import series
from counterpool.words import notation, results
from counterpool.words.named_rolls import options_line, track_name
from counterpool.words.numbers import count, signed

HIDDEN_NAME = "Something hidden"
OBJECTIONS = {
    Objection.STRUCK: "Struck out",
    Objection.SECOND_ANSWER: "Repeat answer",
    Objection.OTHER_DICE: "Other dice than were asked for",
    Objection.OTHER_RULES: "Other rules",
    Objection.NOT_AS_WITNESSED: "Not the witnessed dice",
}
_UNTIL_ACCEPTED = "so it does not count unless the game master accepts it."
WARNINGS_TO_THE_ROLLER = {
    Objection.SECOND_ANSWER: f"This is a second answer, {_UNTIL_ACCEPTED}",
    Objection.OTHER_DICE: f"These are not the dice that were asked for, {_UNTIL_ACCEPTED}",
    Objection.OTHER_RULES: f"These are not the campaign’s rules, {_UNTIL_ACCEPTED}",
}
SOURCES = {Source.ROLLED: "rolled here", Source.TYPED: "typed in", Source.MIXED: "partly typed in"}


def headline(roll: Roll) -> str:
    if roll.total:
        return notation.headline(roll.total)
    margin, setup = roll.margin, roll.setup
    if margin is None:
        if roll.outcome:
            return roll.outcome.name
        return "Waiting for the player’s hits" if roll.is_game_masters else said(roll.game, roll.report)
    if not roll.missing and not roll.game.compares_hits:
        return results.verdict(roll.result)
    if not setup.rival:
        return results.headline(roll.game.outcome(margin, setup.sizes), margin)
    if margin == 0:
        return "Stalemate"
    winner = (setup.who or "The player") if margin > 0 else setup.rival
    return f"{winner} wins by {abs(margin)}"


def said(game: Game, report: Report) -> str:
    """A player's report in words, such as "3 hits; best pool Stat, 6-3-1"."""
    hits = count(abs(report.hits), "hit")
    if report.hits < 0:
        hits = f"−{hits}"
    if report.pool:
        return f"{hits}; best pool {game.pool(report.pool).name}, {results.hand(game, report.faces)}"
    return f"{hits}; no dice" if game.dominance else hits


def prompt(roll: Roll) -> str:
    """The prompt to say the headline aloud, in a secret roll. Otherwise ""."""
    if not roll.missing:
        return ""
    if roll.is_game_masters:
        return "Announce:" if roll.outcome else ""
    return "" if roll.outcome else "Say aloud:"


def detail(roll: Roll) -> str:
    """How the headline came about. It never gives the dice of a game master who rolled in secret."""
    if dice := roll.setup.notation:
        return dice.name if dice.label == roll.setup.name else dice.id
    if not roll.missing:
        return results.tally(roll.result, roll.setup.automatic)
    if isinstance(roll.spoken, Report):
        return f"The player said {said(roll.game, roll.spoken)}"
    if roll.is_game_masters:
        return "As announced" if roll.spoken else "Keep these dice to yourself"
    if roll.spoken:
        return f"As announced, after {said(roll.game, roll.report)}"
    return f"{series(pool.name for pool in roll.missing)} not rolled here"


def dominance(roll: Roll) -> str:
    if not roll.missing:
        return results.dominance_line(roll.result)
    return f"{roll.dominant.name} dominates" if roll.dominant else ""


def meaning(roll: Roll) -> str:
    """What the dominant pool means, for the way that the roll went."""
    is_failure = roll.outcome is not None and not roll.outcome.success
    return roll.dominant.means(is_failure=is_failure) if roll.dominant else ""


def gloss(roll: Roll) -> str:
    """What the outcome and the flags mean."""
    flags = results.raised(roll.result)
    return " ".join(filter(None, [roll.outcome and roll.outcome.meaning, *(flag.meaning for flag, _ in flags)]))


def pool_name(roll: Roll, pool: Pool) -> str:
    """A pool's name, with the rating that filled it."""
    is_named = roll.setup.stat and roll.game.sheet.is_filled_by_a_rating(pool.id)
    return f"{pool.name} ({roll.setup.stat})" if is_named else pool.name


def sentence(roll: Roll) -> str:
    if roll.setup.is_notation:
        is_a_test = roll.setup.notation is not None and roll.setup.notation.test is not None
        return f"{headline(roll)} on {detail(roll)}." if is_a_test else f"{detail(roll)} comes to {headline(roll)}."
    flags = ", ".join(name for _, name in results.raised(roll.result))
    thrown = [rethrow_name(roll, throw) for _, throw in roll.second_throws]
    after = f"After {series(thrown)}" if thrown else ""
    effects = ", ".join(
        f"{track_name(roll.game, key)} {signed(boxes)}" for key, boxes in roll.result.effects.items() if boxes
    )
    parts = headline(roll), flags, detail(roll), options_line(roll.setup), after, effects, dominance(roll)
    return " ".join(f"{part}." for part in parts if part)


def rethrow_name(roll: Roll, throw: Throw) -> str:
    if option := next((option for option in roll.options_after if option.id == throw.option), None):
        return f"{option.name} ({throw.line})" if throw.line else option.name
    return rethrows.name_of(throw.by or Rethrow.GAME, roll.result, roll.setup.talents)
