"""The line of text that goes with a link in a chat. It reads well without opening the link, and pings nobody."""

from counterpool.formats.links.link_content import LinkContent, SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.formats.typed import write_throws
from counterpool.play.campaign.membership import Invite
from counterpool.play.campaign.shared import Challenge, SharedCampaign, SharedParty, SharedScene, SharedTable
from counterpool.play.table.roll import Roll
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.validation import checks
from counterpool.validation.errors import series
from counterpool.words import rolls, summaries
from counterpool.words.setups import setup_line, terms_line, with_opposition

LONGEST_LINE = 300  # for a roll, with its link

# Chat apps share no way of escaping, so the marks that they act on become look-alikes.
_LOOK_ALIKES = str.maketrans("@#*_~`|<>[]\\", "＠＃∗＿∼ˋ∣‹›［］＼")


def chat_line(content: LinkContent, link: str) -> str:
    """The chat line for a link's content or, for a roll, the fullest that leaves room for its link."""
    roll = content.roll if isinstance(content, Reply) else content
    if not isinstance(roll, Roll):
        return describe(content)[1]
    verdict = ". ".join(filter(None, [rolls.headline(roll), rolls.dominance(roll)]))
    who = roll.setup.who or roll.setup.rules.name
    shortest = f"{who}: {rolls.headline(roll)}."
    lines = describe(roll)[1], _labelled(roll.setup, rolls.sentence(roll)[:-1]), _labelled(roll.setup, verdict)
    fitting = (line for line in (*lines, f"{who}: {verdict}.", shortest) if _length(line, link) <= LONGEST_LINE)
    return next(fitting, shortest if _length(shortest, link) < 2 * LONGEST_LINE else lines[0])


def _length(line: str, link: str) -> int:
    """A line's length as chat apps count it, with two for each emoji."""
    return len(f"{escape_for_chat(line)} {link}".encode("utf-16-le")) // 2


def escape_for_chat(text: str) -> str:
    return f"🎲 {harmless_in_chat(text)}"


def harmless_in_chat(text: str) -> str:
    """Text that cannot ping anyone, link anywhere or change the formatting."""
    return checks.without_direction_controls(text).translate(_LOOK_ALIKES).replace("://", ":∕∕")


def describe(content: LinkContent) -> tuple[str, str]:
    """What a link's content is, in a word or two, and its line."""
    match content:
        case Setup():
            return "set-up", _labelled(content, f"{setup_line(content)}{_terms(content)}")
        case Challenge(setup):
            return "request", f"Please roll: {with_opposition(setup.name, setup)} ({setup.game.name})."
        case Roll():
            dice = write_throws(content)
            return "result", _labelled(content.setup, f"{rolls.sentence(content)} Dice: {dice}")
        case Reply():
            return describe(content.roll)
        case SharedScene():
            foes = series(foe.name for _, foe in content.foes)
            asked = summaries.call_line(content) or (f"Against {foes}." if content.foes else "")
            return "request" if content.call else "scene", f"Scene: {content.scene.name}. {asked}".strip()
        case SharedParty():
            return "party", f"{summaries.party_name(content)}: {series(member.name for member in content.members)}."
        case SharedCharacter(rules, character):
            return "character", f"{character.name}, a character for {rules.game.name}."
        case SharedCampaign(game, settings):
            name = settings.name or "our campaign"
            return "campaign", f"Join {name}: we play {game.name}. Open this before the first game."
        case SharedTable(table):
            return "table", f"{table.name or 'A random table'}: roll {table.dice}."
        case Invite():
            return "invite", f"Come to the live table of {content.name or 'our campaign'}."
        case Game():
            return "game", f"{content.name}: rules to roll and to read."


def _terms(setup: Setup) -> str:
    terms = terms_line(setup)
    return f" ({terms})" if terms else ""


def _labelled(setup: Setup, text: str) -> str:
    label = ", ".join(name for name in (setup.who, setup.name) if name)
    return f"{label or setup.rules.name}: {text}."
