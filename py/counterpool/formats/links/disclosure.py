"""Lists in words all that a link holds, so that the user can check it before sending."""

from collections.abc import Iterator

from counterpool.formats.catalog import is_built_in
from counterpool.formats.links.link_content import LinkContent, SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.formats.typed import write_throws
from counterpool.play.campaign.character import Character
from counterpool.play.campaign.membership import Invite
from counterpool.play.campaign.shared import Challenge, SharedCampaign, SharedParty, SharedScene, SharedTable
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Preset, Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.validation.errors import series
from counterpool.words import summaries
from counterpool.words.named_rolls import options_line
from counterpool.words.numbers import count, signed
from counterpool.words.results import meanings
from counterpool.words.rolls import SOURCES
from counterpool.words.settings import PRESET_NAMES
from counterpool.words.setups import setup_line, terms_line, with_opposition
from counterpool.words.sheets import summary
from counterpool.words.times import when
from counterpool.words.tracks import consequence_rule, levels


def contents(content: LinkContent) -> list[str]:
    match content:
        case Setup():
            return [*_setup(content), *rules_held(content.rules)]
        case Challenge(setup):
            return [with_opposition(setup.name, setup), *rules_held(setup.rules)]
        case Roll():
            return [*_setup(content.setup), *_roll(content), *rules_held(content.setup.rules)]
        case SharedCharacter(rules, sheet):
            return [*_sheet(sheet, rules.shown), *rules_held(rules)]
        case SharedCampaign(game, settings):
            named = [f"The name {settings.name}"] if settings.name else []
            corruption = [f"Corruption {'on' if settings.corruption else 'off'}"] if game.corruption else []
            consequences = [consequence_rule(each, content.rules.shown) for each in settings.consequences]
            return [*named, *rules_held(content.rules), *corruption, *consequences]
        case Reply():
            changes = len(content.before) + len(content.after)
            numbers = ["The numbers and tracks on the sheet"] if content.numbers else []
            changed = [f"{count(changes, 'change')} to the sheet"] if changes else []
            return [
                *contents(content.roll),
                *numbers,
                *changed,
                *(f"Your line: {line.text}" for _, line in content.lines),
            ]
        case SharedParty():
            members = [summaries.member_line(member, content.campaign.rules.shown) for member in content.members]
            return [*members, *contents(content.campaign)]
        case SharedScene():
            return [*filter(None, _scene(content)), *contents(content.party)]
        case SharedTable():
            return [f"{table.name or 'A table'}, with its {count(len(table.rows), 'row')}" for table in content.tables]
        case Invite():
            return ["The key to the live table", f"Its relays: {series(content.relays)}"]
        case Game():
            return list(rules_held(Rules(content)))


def rules_held(rules: Rules) -> Iterator[str]:
    game, setting = rules.game.basic, rules.setting
    if rules.notation:
        return
    if is_built_in(game):
        yield f"The game, {game.name}"
    else:
        yield " ".join(filter(None, [f"All the rules of {game.name}.", game.about, game.credit]))
    if setting.preset is Preset.OWN:
        words = (": ".join(filter(None, [wording.name, meanings(wording)])) for wording in setting.words)
        yield f"Your own words: {'; '.join(words)}"
    elif setting.words:
        yield f"The setting, {PRESET_NAMES[setting.preset]}"


def _scene(shared: SharedScene) -> Iterator[str]:
    yield from (
        shared.scene.name,
        shared.scene.about,
        levels((*shared.scene.tracks, *shared.clocks)),
        summaries.call_line(shared),
    )
    yield from (summaries.foe_line(foe, shared.campaign.rules) for _, foe in shared.foes)
    yield from (theirs.attempt for theirs in shared.each)
    if shared.rounds.rows:
        yield f"The results of {count(len(shared.rounds.rows), 'round')}"


def _setup(setup: Setup) -> Iterator[str]:
    names = {"Character": setup.who, "Roll": setup.name, "Stat": setup.stat, "Opponent": setup.rival}
    if labelled := [f"{label}: {name}" for label, name in names.items() if name]:
        yield "; ".join(labelled)
    yield setup_line(setup)
    if names_of_talents := [talent.name for talent in setup.talents if talent.name]:
        yield f"Talents: {series(names_of_talents)}"
    yield from filter(None, [options_line(setup)])
    if setup.terms:
        yield terms_line(setup)


def _roll(roll: Roll) -> Iterator[str]:
    yield f"The dice, {SOURCES[roll.source]}: {write_throws(roll)}"
    yield f"The time, {when(roll.time)}, and its time zone"
    if roll.note:
        yield f"Your note: {roll.note}"


def _sheet(sheet: Character, game: Game) -> Iterator[str]:
    yield sheet.name
    values = [f"{name} {value}" for name, value in summary(sheet, game)]
    values += [
        f"{trait.name} {signed(trait.value)}" for trait in sheet.traits if not (trait.fits(game) or trait.list_id)
    ]
    if values:
        yield ", ".join(values)
    if sheet.rolls:
        yield f"Saved rolls: {series(saved.name for saved in sheet.rolls)}"
