"""What can be embedded, each as a link, a table and a picture."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import lab_query, pictures
from counterpool.app.screens.components.share import Embeddable
from counterpool.app.screens.components.totals import spread
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.chances.totals import totals
from counterpool.chances.work import finish
from counterpool.formats.entities import KEPT_TABLE
from counterpool.formats.links import link_content, plain
from counterpool.formats.links.lab import query_params
from counterpool.formats.links.link_content import SharedCharacter
from counterpool.formats.links.stat_blocks import ITS_CLOCK, block_params
from counterpool.formats.markup.wikis import Wiki, block_code, chip_code, table_code
from counterpool.formats.typed import write_pool, write_throws
from counterpool.lab.charts import Cell, DataTable, Heat, Link, Plot, Series
from counterpool.lab.query import Query
from counterpool.notation.expression import Notation
from counterpool.play.campaign.shared import Challenge, SharedParty, SharedScene, SharedTable
from counterpool.play.campaign.visibility import PublicOpponent, PublicRoll, PublicSetup, opposition_of
from counterpool.play.random_tables.table import RandomTable
from counterpool.play.table.roll import Roll
from counterpool.play.table.rules import Rules
from counterpool.play.table.setup import Setup
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER, Parameter, Pool
from counterpool.validation.errors import CounterpoolError
from counterpool.words import results, rolls, summaries
from counterpool.words.findings.questions import TOPICS
from counterpool.words.notation import OUTCOMES, read_back
from counterpool.words.numbers import percent
from counterpool.words.plots import margin_plot, totals_plot
from counterpool.words.random_tables import readable
from counterpool.words.setups import (
    opponent_number,
    opposition_line,
    opposition_name,
    outcome_name,
    setup_line,
    with_opposition,
)
from counterpool.words.sheets import summary
from counterpool.words.tracks import levels

USUAL_DICE = (2, 4, 6, 8, 10)


class AllOpponents:
    """Stands for all the opponents that are saved for the game at the table."""


class SavedOpponent(NamedTuple):
    id: str


class KeptTables(NamedTuple):
    """One of the campaign's random tables with those that it names, which may be too long for a link."""

    id: str


Subject = Embeddable | AllOpponents | SavedOpponent | KeptTables


class EmbedContent(NamedTuple):
    """One subject in all its forms. Without a `fragment` it cannot be a live embed."""

    title: str
    fragment: str
    grid: DataTable
    sentences: list[str]
    plots: Sequence[Plot | Heat] = ()
    more_grids: Sequence[DataTable] = ()
    for_the_page: Callable[[Wiki], str] | None = None  # as a chip, a stat block or a table that embed.js rolls

    @property
    def grids(self) -> list[DataTable]:
        return [self.grid, *self.more_grids]

    def card(self) -> str:
        return pictures.card(self.title, self.sentences, self.plots)


def content_of(ui: Ui, library: Library, current: CurrentTable, subject: Subject) -> EmbedContent:
    match subject:
        case Setup() if subject.is_opponent:
            return _with_a_chip(ui, _against_anyone(subject, link_content.setup_fragment(subject)))
        case Setup():
            return _with_a_chip(ui, _or_without_odds(subject, link_content.setup_fragment(subject), _setup))
        case SavedOpponent(opponent_id) if (opponent := library.opponent(opponent_id)) and not opponent.is_hidden:
            return _stat_block(ui, library.public.opponent(opponent), current.rules)
        case KeptTables(table_id) if library.entities.get(KEPT_TABLE, table_id):
            return _random_table(library.campaigns.shared_table(table_id))
        case SavedOpponent() | KeptTables():
            return EmbedContent("something that is no longer here", "", DataTable("", (), ()), [])
        case SharedTable():
            return _random_table(subject)
        case Challenge(setup):
            return _against_anyone(setup, link_content.fragment(subject))
        case Roll():
            return _result(subject)
        case SharedCharacter():
            return _character(subject)
        case SharedParty():
            grid = summaries.party_grid(subject)
            return EmbedContent(grid.title, link_content.fragment(subject), grid, _members(subject))
        case SharedScene():
            return _scene(subject)
        case Query():
            return _finding(ui, subject)
        case AllOpponents():
            return _opponents(ui, library, current)


def _with_a_chip(ui: Ui, content: EmbedContent) -> EmbedContent:
    return content._replace(for_the_page=lambda wiki: chip_code(wiki, content.title, ui.address(content.fragment)))


def _stat_block(ui: Ui, opponent: PublicOpponent, rules: Rules) -> EmbedContent:
    def fragment_for(roll_name: str) -> str:
        return link_content.setup_fragment(opposition_of(PublicOpponent(opponent.using(roll_name)), rules))

    usual, extras = opposition_of(opponent, rules), block_params(opponent)
    labels = {"": opposition_line(usual)} | {roll.name: f"{roll.name} {roll.number}" for roll in opponent.rolls}
    chips = [Link(label, ui.address(fragment_for(name))) for name, label in labels.items()]
    content = _against_anyone(usual, "&".join(filter(None, [fragment_for(""), plain.join(extras)])))
    clock = str(extras.get(ITS_CLOCK, ""))
    return content._replace(for_the_page=lambda wiki: block_code(wiki, opponent.name, opponent.about, chips, clock))


def _random_table(shared: SharedTable) -> EmbedContent:
    def grid(table: RandomTable) -> DataTable:
        rows = [
            (row.numbers, readable(row.text), chance) for row, chance in zip(table.rows, table.chances(), strict=True)
        ]
        return DataTable(table.name, (table.dice, table.name or "Result", "Chance"), rows)

    try:
        fragment = link_content.fragment(shared)
    except CounterpoolError:  # It is too long for a link, and so for a card.
        fragment = ""
    sentences = [f"{row.numbers}: {readable(row.text)}" for row in shared.table.rows]
    first, *others = map(grid, shared.tables)
    return EmbedContent(
        first.title, fragment, first, sentences, (), others, lambda wiki: table_code(wiki, shared.tables)
    )


def _or_without_odds(setup: PublicSetup, fragment: str, make: Callable[[PublicSetup], EmbedContent]) -> EmbedContent:
    """Make a set-up's content or, if its odds cannot be given, content without them, as its roller still works."""
    try:
        return make(setup)
    except CounterpoolError as error:
        line = setup_line(setup)
        grid = DataTable(line, (line,), [(str(error),)])
        return EmbedContent(setup.name or line, fragment, grid, [f"{line}.", str(error)])


def _setup(setup: PublicSetup) -> EmbedContent:
    line = setup_line(setup)
    title = setup.name or setup.who or line
    if setup.notation:
        return _totals(setup.notation, title, link_content.setup_fragment(setup))
    game, chances = setup.game, setup.outcomes
    rows = [(outcome_name(setup, game.ending(outcome)), chance) for outcome, chance in chances.items()]
    plot = Plot(
        "Chance of each outcome",
        "Outcome",
        "Chance",
        [name for name, _ in rows],
        [Series("Chance", "blue", list(chances.values()))],
    )
    if game.compares_hits:
        plot = margin_plot(setup, setup.margins.chances())
    rows += [(flag.name, setup.flags[flag.id]) for flag in game.flags]
    odds = ", ".join(f"{name} {percent(chance)}" for name, chance in rows)
    grid = DataTable(title, (line, "Chance"), rows)
    return EmbedContent(title, link_content.setup_fragment(setup), grid, [f"{line}.", f"{odds}."], [plot])


def _totals(notation: Notation, title: str, fragment: str) -> EmbedContent:
    found = finish(totals(notation.expression))
    if notation.test:
        chances = [found.at_least(1), 1 - found.at_least(1)]
        plot = Plot("Chance of each outcome", "Outcome", "Chance", OUTCOMES, [Series("Chance", "blue", chances)])
        grid = DataTable(title, (notation.name, "Chance"), list(zip(OUTCOMES, chances, strict=True)))
        return EmbedContent(
            title, fragment, grid, [f"{read_back(notation)}.", f"Success {percent(chances[0])}."], [plot]
        )
    odds = spread(found, None)
    grid = DataTable(title, (notation.name, "Chance", "That or more"), odds.rows)
    return EmbedContent(title, fragment, grid, [f"{notation.name} has a mean of {odds.mean}."], [totals_plot(found)])


def _result(roll: PublicRoll) -> EmbedContent:
    title = ": ".join(filter(None, [roll.setup.who, rolls.headline(roll)]))
    sentences = [rolls.sentence(roll), write_throws(roll)]
    grid = DataTable(title, ("Dice", "Faces"), [(roll.setup.rules.name, write_throws(roll))])
    if roll.game.pools:
        rows = [
            (pool.name, _every_throw(roll, pool), roll.result.hits[pool.id] if pool.has_hits else None)
            for pool in roll.game.pools
        ]
        flags = [name for _, name in results.raised(roll.result)]
        grid = DataTable(", ".join([title, *flags]), ("Pool", "Dice", "Hits"), rows)
    return EmbedContent(title, link_content.fragment(roll), grid, sentences)


def _every_throw(roll: Roll, pool: Pool) -> str:
    earlier = [before for before, throw in roll.second_throws if pool.id in throw.faces]
    return ", then ".join(write_pool(pool, dice.get(pool.id, ())) for dice in (*earlier, roll.faces))


def _character(shared: SharedCharacter) -> EmbedContent:
    name, values = shared.character.name, summary(shared.character, shared.rules.shown)
    sentence = ", ".join(f"{trait} {value}" for trait, value in values)
    return EmbedContent(name, link_content.fragment(shared), DataTable(name, ("Trait", "Value"), values), [sentence])


def _members(party: SharedParty) -> list[str]:
    return [f"{summaries.member_line(member, party.campaign.rules.shown)}." for member in party.members]


def _scene(shared: SharedScene) -> EmbedContent:
    foes = [f"Against {summaries.foe_line(foe, shared.campaign.rules)}." for _, foe in shared.foes]
    sentences = list(filter(None, [shared.scene.about, *foes, levels(shared.scene.tracks), *_members(shared.party)]))
    more = [grid for grid in (summaries.rounds_grid(shared.rounds), summaries.party_grid(shared.party)) if grid.rows]
    fragment = link_content.fragment(shared)
    return EmbedContent(shared.scene.name, fragment, summaries.scene_grid(shared), sentences, (), more)


def _finding(ui: Ui, query: Query) -> EmbedContent:
    job, fragment = lab_query.job_for(ui, query), plain.join(query_params(query))
    if job.value is None or job.error:
        return EmbedContent(job.error or "Working out the map…", fragment, DataTable("", (), ()), [])
    answer = TOPICS[query.question].to_answer(job.value)
    grid = answer.grids[0]
    return EmbedContent(grid.title, fragment, grid.without_links(), [answer.finding], answer.charts)


def _against_anyone(setup: Setup, fragment: str) -> EmbedContent:
    title = with_opposition(setup.name, setup)
    chances = [_with_player(setup, dice).quick_success for dice in USUAL_DICE]
    dice_title = _players_share(setup.game)
    grid = DataTable(title, (dice_title, "Chance of success"), list(zip(USUAL_DICE, chances, strict=True)))
    series = [Series("Success", "teal", chances)]
    plot = Plot("Chance of success", dice_title, "Chance", list(map(str, USUAL_DICE)), series, numeric=True)
    return EmbedContent(title, fragment, grid, [setup.rules.name], [plot])


def _with_player(setup: Setup, dice: int) -> Setup:
    parameter = _main_parameter(setup.game)
    return setup.with_dice({parameter.id: min(max(dice, parameter.low), parameter.high)}) if parameter else setup


def _main_parameter(game: Game) -> Parameter | None:
    """The first of the player's pools and numbers that a new table has anything in."""
    parameters = game.parameters_of(PLAYER)
    return next(iter([parameter for parameter in parameters if parameter.start] + parameters), None)


def _players_share(game: Game) -> str:
    parameter = _main_parameter(game)
    return parameter.name if parameter and not game.compares_hits else "Player’s dice"


def _opponents(ui: Ui, library: Library, current: CurrentTable) -> EmbedContent:
    game = current.rules.shown
    rows: list[list[Cell]] = []
    sentences = []
    for opponent in library.public.opponents(current.saved_opponents).values():
        faced = opposition_of(opponent, current.rules)
        chances = [_with_player(faced, dice).quick_success for dice in USUAL_DICE]
        link = Link("Roll", ui.address(plain.join(plain.opponent_params(faced))))
        rows.append([opponent.name, opponent_number(game, opponent), *chances, link])
        sentences.append(": ".join(filter(None, [opponent.name, opposition_line(faced)])))
    unit = "dice" if game.compares_hits else _players_share(game)
    against = "Against" if game.difficulty else opposition_name(game)
    head = ("Opponent", against, *(f"Success with {dice} {unit}" for dice in USUAL_DICE), "Link")
    return EmbedContent(f"Opponents for {game.name}", "", DataTable("Opponents", head, rows), sentences)
