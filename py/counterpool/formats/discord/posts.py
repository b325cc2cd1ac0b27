"""The text of posts, in Discord's Markdown and split into its messages. All of it comes from the public view."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from counterpool.formats.markup.chat import LONGEST_EMBED, LONGEST_MESSAGE, length
from counterpool.notation.total import Total
from counterpool.play.campaign.corruption import Price
from counterpool.play.campaign.debts import is_taken
from counterpool.play.campaign.settlement import debts_of
from counterpool.play.campaign.visibility import PublicEntry
from counterpool.play.table.roll import Roll, Source
from counterpool.rules.pools import HITS, Pool
from counterpool.rules.scoring import Dice, readings_of
from counterpool.validation import checks
from counterpool.words import notation, results, rolls, sheets
from counterpool.words.faces import face_name
from counterpool.words.named_rolls import options_line
from counterpool.words.numbers import signed
from counterpool.words.story_rolls import StoryRoll

MOST_DICE_LISTED = 120  # in one pool
MOST_TERMS_LISTED = 20
TAKEN_BACK = "*This was taken back.*"
_TOO_LONG = "*Its link is too long for Discord.*"
TEST = "🎲 Counterpool is connected. Rolls will appear here."

# Discord's marks, and the signs that would start a link, an invite or an emoji.
_MARKUP = r"[\\*_~`|<\[\]]|:(?=\S)|(?<=\.gg)/|(?<=\.com)/"


class PostedRoll(NamedTuple):
    """A roll as a post needs it. `foe` is whom it was against, and `link` opens it. Both are empty for a secret."""

    entry: PublicEntry
    told: StoryRoll
    foe: str
    link: str


def escaped(text: str) -> str:
    r"""Text that shows as it was typed, anywhere but at the start of a line, and pings nobody.

    >>> print(escaped("**Boss** [x](https://example.org)"))
    \*\*Boss\*\* \[x\](https\://example.org)
    """
    one_line = " ".join(checks.without_direction_controls(text).split())
    return re.sub(_MARKUP, r"\\\g<0>", one_line).replace("@", "@\N{ZERO WIDTH SPACE}")


def of_rolls(posted: Sequence[PostedRoll], heading: str = "") -> list[str]:
    passages = [list(_roll_lines(each)) for each in posted]
    if heading and passages:
        passages[0].insert(0, f"**{escaped(heading)}**")
    return _messages(passages)


def of_a_request(line: str, link: str = "") -> list[str]:
    """A request, or nothing if its link is too long, since it would be of no use without it."""
    to_open = _link("Open this to roll", link)
    return [] if to_open == _TOO_LONG else _messages([[f"📣 {escaped(line)}", to_open]])


def of_a_table_result(text: str) -> list[str]:
    return _messages([[f"📜 {escaped(text)}"]])


def summary(told: StoryRoll) -> str:
    """A roll in one line of plain text."""
    return f"{told.attempt}: {told.result}"


def _roll_lines(posted: PostedRoll) -> Iterator[str]:
    entry, told, roll = posted.entry, posted.told, posted.entry.roll
    if entry.is_struck:
        yield f"🎲 ~~{escaped(summary(told))}~~ {'Undone' if entry.is_undone else 'Struck out'}."
        return
    against = f"against {posted.foe}" if posted.foe not in told.what else ""
    about = (f"{told.what} {against}".strip(), options_line(roll.setup))
    yield " · ".join([f"🎲 **{escaped(told.who)}**", *map(escaped, filter(None, about))])
    yield from _notation_lines(roll.total) if roll.total else _dice_lines(roll)
    yield _verdict(roll, told.what)
    yield _sentences([rolls.gloss(roll) if roll.outcome else "", rolls.dominance(roll), rolls.meaning(roll)])
    yield _sentences(_costs(posted), "➡️ ")
    yield _link("Open the result", posted.link)


def _dice_lines(roll: Roll) -> Iterator[str]:
    for before, throw in roll.second_throws:
        thrown_again = {pool_id: before.get(pool_id, ()) for pool_id in throw.faces}
        if earlier := " · ".join(_pools(roll, thrown_again)):
            yield f"Before {escaped(rolls.rethrow_name(roll, throw))}: {earlier}"
        else:
            yield f"With {escaped(rolls.rethrow_name(roll, throw))}"
    yield from (f"• {pool}" for pool in _pools(roll, roll.faces))


def _pools(roll: Roll, dice: Dice) -> Iterator[str]:
    for pool in roll.game.pools:
        if faces := dice.get(pool.id):
            listed = _listed([_face(roll, pool, face) for face in faces], ", " if pool.symbols else " ")
            yield f"{escaped(rolls.pool_name(roll, pool))}: {listed}"


def _face(roll: Roll, pool: Pool, face: int) -> str:
    """A face, in bold if it hits."""
    name = escaped(face_name(roll.game, pool, face))
    hits = readings_of(roll.result).tables[pool.id].tallies.get(HITS, {})
    return f"**{name}**" if hits.get(face, 0) > 0 and not pool.symbols else name


def _notation_lines(total: Total) -> Iterator[str]:
    terms = [term for result in total.results for term in result.terms]
    for term in terms[:MOST_TERMS_LISTED]:
        dice = [textwrap.shorten(str(die), 60, placeholder="…") for die in term.thrown]
        yield f"• {escaped(notation.term_name(term.dice))}: {_listed(dice, ' ')}"
    if more := terms[MOST_TERMS_LISTED:]:
        yield f"• and {len(more)} more"


def _listed(dice: list[str], between: str) -> str:
    more = f" and {len(dice) - MOST_DICE_LISTED:,} more" if len(dice) > MOST_DICE_LISTED else ""
    return between.join(dice[:MOST_DICE_LISTED]) + more


def _verdict(roll: Roll, attempt: str) -> str:
    if roll.missing and not roll.outcome:
        return "*Waiting for the verdict.*"
    flags = "" if roll.missing else ", ".join(name for _, name in results.raised(roll.result))
    detail = "" if roll.missing or rolls.detail(roll) == attempt else rolls.detail(roll)
    source = "" if roll.source is Source.ROLLED else f"Real dice, {rolls.SOURCES[roll.source]}"
    return f"**{_sentences([rolls.headline(roll)])}** {_sentences([flags, detail, source])}".strip()


def _costs(posted: PostedRoll) -> Iterator[str]:
    entry, told = posted.entry, posted.told
    if told.objection:
        yield f"Not counted: {rolls.OBJECTIONS[told.objection].lower()}"
    yield told.marks
    yield from (f"That filled {track}" for track in told.filled)
    for debt in debts_of(entry):
        if isinstance(debt.effect, Price):
            yield f"{f'{told.who} gave in' if is_taken(debt, entry) else 'Debt'}: {sheets.cost(debt.effect)}"
        elif not is_taken(debt, entry) and (posted.foe or debt.holder != entry.roll.context.foe):
            yield f"Debt: {debt.effect.track} {signed(debt.effect.boxes)}"


def _sentences(parts: Iterable[str], start: str = "") -> str:
    text = " ".join(part if part[-1] in ".!?…" else f"{part}." for part in parts if part)
    return f"{start}{escaped(text)}" if text else ""


def _link(words: str, address: str) -> str:
    """A link, in the angle brackets that keep Discord from showing a preview of it."""
    line = f"[{words}](<{address}>)" if address else ""
    return line if length(line) <= LONGEST_EMBED else _TOO_LONG


def _messages(passages: Iterable[list[str]]) -> list[str]:
    """Pack passages into messages. A passage is split, between its lines, only if it does not fit in one."""
    found: list[str] = []
    for lines in passages:
        pieces = [_not_a_block(piece) for line in lines for piece in _pieces(line)]
        whole = "\n".join(pieces)
        for number, piece in enumerate([whole] if length(whole) <= LONGEST_MESSAGE else pieces):
            gap = "\n" if number else "\n\n"
            if found and length(found[-1] + gap + piece) <= LONGEST_MESSAGE:
                found[-1] += gap + piece
            else:
                found.append(piece)
    return found


def _pieces(line: str) -> list[str]:
    """A line, cut at spaces if it is too long even where every character counts twice. A link is never cut."""
    if line.startswith("[") or 0 < length(line) <= LONGEST_MESSAGE:
        return [line]
    return textwrap.wrap(line, LONGEST_MESSAGE // 2, break_on_hyphens=False)


def _not_a_block(line: str) -> str:
    """A line that Discord does not take for a heading, a list or a quotation."""
    return re.sub(r"^(?=[-+#>])|(?<=^\d)(?=\. )|(?<=^\d\d)(?=\. )", r"\\", line)
