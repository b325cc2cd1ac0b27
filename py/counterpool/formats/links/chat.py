"""One line for a chat, which reads well without opening the link and pings nobody."""

from counterpool.formats.links.parcels import Challenge, Parcel, SharedCampaign, SharedCharacter
from counterpool.formats.typed import write_throws
from counterpool.play.roll import Roll
from counterpool.play.setup import Setup
from counterpool.rules.game import Game
from counterpool.words import rolls
from counterpool.words.setups import opposition_line, setup_line, terms_line

# Chat apps share no way of escaping, so the marks that they act on become look-alikes.
_LOOK_ALIKES = str.maketrans("@#*_~`|<>[]\\", "＠＃∗＿∼ˋ∣‹›［］＼")


def inert(text: str) -> str:
    return "🎲 " + text.translate(_LOOK_ALIKES).replace("://", ":∕∕")


def describe(parcel: Parcel) -> tuple[str, str]:
    """What a parcel is, in a word or two, and its line."""
    match parcel:
        case Setup():
            return "set-up", _labelled(parcel, f"{setup_line(parcel)}{_terms(parcel)}")
        case Challenge(setup):
            return "challenge", f"Challenge: {setup.name}, {opposition_line(setup)} ({setup.game.name})."
        case Roll():
            dice = write_throws(parcel)
            return "result", _labelled(parcel.setup, f"{rolls.sentence(parcel)} Dice: {dice}")
        case SharedCharacter(rules, character):
            return "character", f"{character.name}, a character for {rules.game.name}."
        case SharedCampaign(game, settings):
            name = settings.name or "our campaign"
            return "campaign", f"Join {name}: we play {game.name}. Open this before the first game."
        case Game():
            return "game", f"{parcel.name}: rules to roll and to read."


def _terms(setup: Setup) -> str:
    terms = terms_line(setup)
    return f" ({terms})" if terms else ""


def _labelled(setup: Setup, text: str) -> str:
    label = ", ".join(name for name in (setup.who, setup.name) if name)
    return f"{label or setup.game.name}: {text}."
