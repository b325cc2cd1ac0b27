"""A shared party or scene in words and tables, for its link, its card and a wiki."""

from collections.abc import Iterator

from counterpool.lab.charts import Cell, DataTable
from counterpool.play.campaign.corruption import price_in
from counterpool.play.campaign.opponent import Opponent
from counterpool.play.campaign.shared import LatestRounds, Member, SharedParty, SharedScene
from counterpool.play.table import derive
from counterpool.play.table.rules import Rules
from counterpool.rules.game import Game
from counterpool.validation.errors import series
from counterpool.words import tracks
from counterpool.words.numbers import count, plain_number
from counterpool.words.setups import opposition_line


def party_name(party: SharedParty) -> str:
    name = party.campaign.settings.name
    return f"The party of {name}" if name else "The party"


def strength(foe: Opponent, rules: Rules) -> str:
    """An opponent's strength in words, such as "Pain 5"."""
    return opposition_line(
        derive.opposition_alone(rules, derive.opposition_of_strength(rules.game, foe.number, foe.fixed))
    )


def strengths(foe: Opponent, rules: Rules) -> str:
    """The same with their named rolls, such as "Pain 4, Knife 5, Lie 3"."""
    named = (f"{roll.name} {plain_number(roll.number)}" for roll in foe.rolls)
    return ", ".join(filter(None, [strength(foe, rules), *named]))


def tile_note(foe: Opponent, rules: Rules) -> str:
    """What the game master sees under an opponent's name, beside their clock."""
    return " · ".join(filter(None, ["Hidden" * foe.is_hidden, strengths(foe, rules), tracks.levels(foe.tracks[1:])]))


def foe_line(foe: Opponent, rules: Rules) -> str:
    return ", ".join(filter(None, [foe.name, strengths(foe, rules), tracks.levels(foe.tracks)]))


def call_line(shared: SharedScene) -> str:
    foe = shared.faced
    if not (shared.call and foe):
        return ""
    names, foes = {member.origin: member.name for member in shared.party.members}, dict(shared.foes)
    named = [theirs for theirs in shared.each if theirs.character in names]
    own = [
        f"{names[one.character]} against {foes[one.foe].using(one.foes_roll).name}"
        for one in named
        if one.foe and not one.is_out
    ]
    asked = series(own) if own else f"roll against {foe.name}, {strength(foe, shared.campaign.rules)}"
    out = [names[theirs.character] for theirs in named if theirs.is_out]
    return f"Round {shared.call}: {asked}." + (f" Out of this round: {series(out)}." if out else "")


def member_line(member: Member, game: Game) -> str:
    return ", ".join([member.name, *_corruption_status(member, game), *filter(None, [tracks.levels(member.tracks)])])


def _corruption_status(member: Member, game: Game) -> Iterator[str]:
    if member.levels and (price := price_in(game)):
        yield from (f"{end.name} {level}" for end, level in zip(price, member.levels, strict=True))
    if member.has_fallen:
        yield "fallen"
    if member.owes:
        yield count(member.owes, "debt")


def party_grid(party: SharedParty) -> DataTable:
    game = party.campaign.rules.shown
    rows = [
        (each.name, ", ".join(_corruption_status(each, game)) or None, tracks.levels(each.tracks) or None)
        for each in party.members
    ]
    return DataTable(party_name(party), ("Character", "Standing", "Tracks"), rows)


def scene_grid(shared: SharedScene) -> DataTable:
    rules = shared.campaign.rules
    rows: list[tuple[Cell, ...]] = [
        (foe.name, strengths(foe, rules), tracks.levels(foe.tracks) or None) for _, foe in shared.foes
    ]
    if shared.scene.tracks:
        rows.append(("The scene", None, tracks.levels(shared.scene.tracks)))
    return DataTable(shared.scene.name, ("Opposition", "Against", "Tracks"), rows)


def rounds_grid(rounds: LatestRounds) -> DataTable:
    rows = [(number, *(result or None for result in results)) for number, results in rounds.rows]
    return DataTable("The latest rounds", ("Round", *rounds.names), rows)
