"""In a scene, whom each character faces and whether they take part in a round."""

from collections import Counter
from collections.abc import Iterable, Mapping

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


def most_faced(table: Table, party: Iterable[str], foes: Foes) -> str:
    faced = Counter(target_of(table, character_id, foes) for character_id in party)
    return max(faced, key=faced.__getitem__, default=table.opposition.foe)


def facing_their_target(table: Table, character_id: str, foes: Foes) -> Table:
    """The table against a character's own target. A call or a challenge says whom they face, and so stays."""
    target, faced = target_of(table, character_id, foes), table.opposition
    if target == faced.foe or faced.call or faced.challenge:
        return table
    return table.against(derive.opposed_by(table.game, target, foes[target]))


def with_target(table: Table, character_id: str, foe_id: str, party: Iterable[str]) -> Table:
    """Give one character a target. The others keep theirs, whomever the table faces from now on."""
    present = dict.fromkeys(party, table.opposition.foe) if table.opposition.foe else {}
    return table._replace(targets={**present, **table.targets, character_id: foe_id})


def takes_part(table: Table, character_id: str, harm: Track) -> bool:
    """Whether a character rolls when everyone does. One whose harm is full drops out, unless they are kept in."""
    return character_id in table.kept_in if harm.is_full else character_id not in table.resting


def with_part(table: Table, character_id: str, harm: Track, *, takes_part: bool) -> Table:
    resting, kept_in = (tuple(key for key in keys if key != character_id) for keys in (table.resting, table.kept_in))
    if takes_part:
        return table._replace(resting=resting, kept_in=(*kept_in, character_id) if harm.is_full else kept_in)
    return table._replace(resting=(*resting, character_id), kept_in=kept_in)
