"""In a scene, whom each character faces and whether they take part in a round."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.tracks import Track
from counterpool.play.table import derive
from counterpool.play.table.parts import Table

Foes = Mapping[str, Opponent]  # a scene's, by id


def still_standing(foes: Foes) -> list[str]:
    return [key for key, foe in foes.items() if foe.clock is None or foe.is_in_conflict]


def target_of(table: Table, character_id: str, foes: Foes) -> str:
    """A character's own opponent or, while nobody has one, the table's. Once that one is beaten, it is the next."""
    faced, standing = table.opposition.foe, still_standing(foes)
    usual = table.targets.get(character_id, "") if table.targets else faced
    if usual in standing or not (table.targets or faced in foes):
        return usual
    in_view = (key for key in standing if not foes[key].is_hidden)
    return next(in_view, usual if usual in foes else faced)


def roll_faced_by(table: Table, character_id: str, foes: Foes) -> str:
    """The name of the roll that a character's target uses against them, which is empty for their usual number."""
    target = target_of(table, character_id, foes)
    if table.targets:
        is_as_chosen, chosen = table.targets.get(character_id) == target, table.foes_rolls.get(character_id, "")
    else:
        is_as_chosen, chosen = table.opposition.foe == target, table.opposition.foes_roll
    return chosen if is_as_chosen and target in foes and foes[target].has_roll(chosen) else ""


def most_faced(table: Table, party: Iterable[str], foes: Foes) -> tuple[str, str]:
    """The opponent and the roll of theirs that most of the party face."""
    faced = Counter((target_of(table, key, foes), roll_faced_by(table, key, foes)) for key in party)
    return max(faced, key=faced.__getitem__, default=(table.opposition.foe, table.opposition.foes_roll))


def facing_their_target(table: Table, character_id: str, foes: Foes) -> Table:
    """The table against a character's own target. A call or a challenge says whom they face, and so stays."""
    target, faced = target_of(table, character_id, foes), table.opposition
    foes_roll = roll_faced_by(table, character_id, foes)
    if (target, foes_roll) == (faced.foe, faced.foes_roll) or target not in foes or faced.call or faced.challenge:
        return table
    return table.against(derive.opposed_by(table.game, target, foes[target], foes_roll))


def with_target(table: Table, character_id: str, foe_id: str, party: Collection[str], foes_roll: str = "") -> Table:
    """Give one character a target. The others keep theirs, whomever the table faces from now on."""
    faced = table.opposition
    undecided = [key for key in party if key not in table.targets and faced.foe]
    rolls = {**dict.fromkeys(undecided, faced.foes_roll), **table.foes_rolls, character_id: foes_roll}
    return table._replace(
        targets={**dict.fromkeys(undecided, faced.foe), **table.targets, character_id: foe_id},
        foes_rolls={key: name for key, name in rolls.items() if name},
    )


def takes_part(table: Table, character_id: str, harm: Track) -> bool:
    """Whether a character rolls when everyone does. One whose harm is full drops out, unless they are kept in."""
    return character_id in table.kept_in if harm.is_full else character_id not in table.resting


def with_part(table: Table, character_id: str, harm: Track, *, takes_part: bool) -> Table:
    resting, kept_in = (tuple(key for key in keys if key != character_id) for keys in (table.resting, table.kept_in))
    if takes_part:
        return table._replace(resting=resting, kept_in=(*kept_in, character_id) if harm.is_full else kept_in)
    return table._replace(resting=(*resting, character_id), kept_in=kept_in)
