"""Reading a game's sheet: its ratings, lists and tracks, and then its named rolls and their options."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from counterpool.formats.gamedata.formulas import formula, read_effects
from counterpool.formats.gamedata.naming import id_and_name, prose, rating_ids
from counterpool.formats.gamedata.own_rules import OWN_RULES_KEYS, as_a_game
from counterpool.rules.formulas.reader import KEYWORDS, Names
from counterpool.rules.formulas.tree import Formula, Named, Reading, ReadingSource, Tree, readings_in
from counterpool.rules.game import Game
from counterpool.rules.pools import PLAYER
from counterpool.rules.sheet import (
    MAX_GROUPS,
    MAX_LISTS,
    MAX_OPTIONS,
    MAX_RATINGS,
    MAX_ROLLS,
    MAX_TRACKS,
    PICKED,
    Amounts,
    LineList,
    Look,
    NamedRoll,
    Rating,
    RatingGroup,
    RollOption,
    SheetRules,
    SheetTrack,
)
from counterpool.rules.shorthands import TERM_LISTS
from counterpool.validation import checks
from counterpool.validation.fields import Fields
from counterpool.validation.identifiers import identifier

MAX_PICKS = 4
MAX_STEPS = 24  # of a scale
_ROLL_KEYS = "id name picks ratings values sets modifier when effects rules meaning"
_OPTION_KEYS = "id name rolls cost adds bonus when group usual helper after again each meaning"

ReadDice = Callable[[Fields], tuple[Game, Names]]  # gives a game, and what its effects may name


def read_sheet(fields: Fields, game: Game, dice_names: Names, read_dice: ReadDice) -> SheetRules:
    reader = _SheetReader(fields, game)
    sheet = SheetRules(reader.groups(), reader.lists(), reader.tracks())
    fields.table("effects", [track.id for track in sheet.tracks])
    rolls: list[NamedRoll] = []
    for place, each in enumerate(fields.tables("rolls", _ROLL_KEYS, MAX_ROLLS), 1):
        roll = NamedRoll(*id_and_name(each, f"roll-{place}", [roll.id for roll in rolls]))
        rules, names = read_dice(_own_rules(each, roll, game)) if "rules" in each else (None, dice_names)
        roll = roll._replace(rules=rules and replace(rules, has_own_dice=True))
        rolls.append(reader.roll(each, roll, sheet, names))
    sheet = sheet._replace(rolls=tuple(rolls))
    for place, each in enumerate(fields.tables("options", _OPTION_KEYS, MAX_OPTIONS), 1):
        option = RollOption(*id_and_name(each, f"option-{place}", [option.id for option in sheet.options]))
        sheet = sheet._replace(options=(*sheet.options, reader.option(each, option, sheet)))
    return sheet


def _own_rules(roll_fields: Fields, roll: NamedRoll, game: Game) -> Fields:
    rules = roll_fields.table("rules", OWN_RULES_KEYS)
    return Fields(as_a_game(rules.data, roll.name, game.die), f"name {OWN_RULES_KEYS}", rules.path)


class _SheetReader:
    """Reads a sheet's parts in order. A formula may name the values that come before it."""

    def __init__(self, fields: Fields, game: Game) -> None:
        self._fields = fields
        self._game = game
        self._taken = [*KEYWORDS, PICKED, *(each.id for each in TERM_LISTS if game.terms)]
        self._values: dict[str, Tree] = {}

    def groups(self) -> tuple[RatingGroup, ...]:
        listed = self._fields.tables("ratings", "id name names ids from to start is", MAX_GROUPS)
        groups = [self._group(fields, place) for place, fields in enumerate(listed, 1)]
        if len(self._values) > MAX_RATINGS:
            raise self._fields.error("ratings", f"A sheet has at most {MAX_RATINGS} ratings.")
        for place, fields in enumerate(listed):
            if found := fields.optional("is", self._formula):
                groups[place] = groups[place]._replace(formula=found)
                self._values[groups[place].id] = Named(groups[place].id, found.tree)
        return tuple(groups)

    def _group(self, fields: Fields, place: int) -> RatingGroup:
        group_id, name = self._new_id(fields, f"group-{place}")
        ratings, names = [], fields.one_or_each("names", MAX_RATINGS, _name)
        ids = fields.each("ids", MAX_RATINGS, identifier) or rating_ids(group_id, names)
        if len(ids) != len(names):
            raise fields.error("ids", "There is one id for each name.")
        for rating_id, called in zip(ids, names, strict=True):
            if rating_id in self._taken or rating_id in (each.id for each in self._game.numbers):
                raise fields.error("names", f"The id of {called}, “{rating_id}”, is taken. Give it another name.")
            self._taken.append(rating_id)
            self._add_value(rating_id)
            ratings.append(Rating(rating_id, called))
        if not ratings and "is" not in fields:
            raise fields.error("names", f"{name} has nothing in it. Name its ratings, or give it a formula.")
        scale = _scale(fields)
        start = fields.whole("start", scale[0], scale[-1], min(scale, key=abs))
        return RatingGroup(group_id, name, tuple(ratings), scale, start)

    def lists(self) -> tuple[LineList, ...]:
        lists = []
        for place, fields in enumerate(self._fields.tables("lists", "id name from to ladder", MAX_LISTS), 1):
            scale = _scale(fields) if "to" in fields or "from" in fields else None
            ladder = fields.each("ladder", MAX_STEPS + 1, _name)
            if ladder and len(ladder) != len(scale or ()):
                raise fields.error("ladder", "A ladder has one name for each rating, from the lowest to the highest.")
            lists.append(LineList(*self._new_id(fields, f"list-{place}"), scale, ladder))
        return tuple(lists)

    def tracks(self) -> tuple[SheetTrack, ...]:
        listed = self._fields.tables("tracks", "id name boxes start look overflows worse", MAX_TRACKS)
        tracks = [self._track(fields, place) for place, fields in enumerate(listed, 1)]
        for place, (fields, track) in enumerate(zip(listed, tracks, strict=True)):
            later = [other.id for other in tracks[place + 1 :]]
            tracks[place] = track._replace(overflows=fields.choice("overflows", "later track", later, ""))
            if tracks[place].overflows and track.worse:
                raise fields.error("worse", "A full track either overflows or gets worse. Keep one.")
            self._add_value(track.id)
        return tuple(tracks)

    def _track(self, fields: Fields, place: int) -> SheetTrack:
        track_id, name = self._new_id(fields, f"track-{place}")
        look = fields.member("look", "look", Look, Look.BOXES)
        most = Formula(str(checks.MAX_BOXES), checks.MAX_BOXES)
        boxes = fields.read("boxes", self._formula, most if look is Look.COUNTER else None)
        size = checks.MAX_BOXES
        if isinstance(boxes.tree, int):
            size = fields.read("boxes", lambda _: checks.whole(boxes.tree, "This", 1, checks.MAX_BOXES), size)
        return SheetTrack(
            track_id, name, boxes, fields.whole("start", 0, size, 0), look, worse=fields.text("worse", "")
        )

    def roll(self, fields: Fields, roll: NamedRoll, sheet: SheetRules, dice_names: Names) -> NamedRoll:
        rated = [
            *(group.id for group in sheet.groups if group.ratings),
            *(each.id for each in sheet.lists if each.scale),
        ]
        ratings = _choices(fields, "ratings", "group or list of ratings", rated)
        values = _choices(fields, "values", "group with a formula", [each.id for each in sheet.groups if each.formula])
        if "picks" in fields and not (ratings or values):
            raise fields.error("picks", "There is nothing to pick. Say which ratings the player picks from.")
        picks = fields.whole("picks", 1, MAX_PICKS, 1) if ratings or values else 0
        settable = _settable(roll.rules or self._game)
        picked = {PICKED: Reading(ReadingSource.SIZE, PICKED)} if picks else {}
        sets = fields.table("sets", settable)
        read = partial(formula, names=Names(self._values | picked))
        formulas = tuple((key, sets.read(key, read)) for key in sets.data)
        if picks and not any(picked[PICKED] in readings_in(each.tree) for _, each in formulas):
            raise fields.error("sets", f"What the player picks is never used. Set a pool or a number from “{PICKED}”.")
        fields.table("effects", [track.id for track in sheet.tracks])
        return roll._replace(
            picks=picks,
            ratings=ratings,
            values=values,
            sets=formulas,
            modifier=fields.choice("modifier", "pool or number", settable, ""),
            when=fields.optional("when", self._formula),
            effects=read_effects(fields, roll.rules or self._game, dice_names) if "effects" in fields else None,
            meaning=fields.read("meaning", prose, ""),
        )

    def option(self, fields: Fields, option: RollOption, sheet: SheetRules) -> RollOption:
        rolls = _choices(fields, "rolls", "named roll", [roll.id for roll in sheet.rolls])
        games = [roll.rules or self._game for roll in sheet.rolls if roll.id in rolls] or [self._game]
        shared = [key for key in _settable(games[0]) if all(key in _settable(game) for game in games)]
        option = option._replace(
            rolls=rolls,
            cost=_amounts(fields.table("cost", [track.id for track in sheet.tracks]), checks.MAX_BOXES),
            adds=_amounts(fields.table("adds", shared), checks.MAX_DICE),
            bonus=fields.whole("bonus", -checks.MAX_DICE, checks.MAX_DICE, 0),
            when=fields.optional("when", self._formula),
            group=fields.text("group", ""),
            is_usual=fields.flag("usual"),
            by_helper=fields.flag("helper"),
            is_after=fields.flag("after"),
            throws_again=fields.flag("again"),
            each=fields.choice("each", "list", [each.id for each in sheet.lists], ""),
            meaning=fields.read("meaning", prose, ""),
        )
        if option.bonus and not all(game.has_margin for game in games):
            raise fields.error(
                "bonus", "This roll has no margin for a bonus to add to. Let its outcomes test the margin."
            )
        _check_option(fields, option, sheet)
        return option

    def _new_id(self, fields: Fields, fallback: str) -> tuple[str, str]:
        item_id, name = id_and_name(fields, fallback, self._taken)
        self._taken.append(item_id)
        return item_id, name

    def _add_value(self, value_id: str) -> None:
        self._values[value_id] = Reading(ReadingSource.SIZE, value_id)

    def _formula(self, value: object) -> Formula:
        return formula(value, Names(self._values))


def _check_option(fields: Fields, option: RollOption, sheet: SheetRules) -> None:
    if option.is_after:
        for key in ("adds", "group", "usual", "helper"):
            if fields.data.get(key):
                raise fields.error(key, "This is only for an option before the throw.")
        if not option.cost or not (option.bonus or option.throws_again):
            raise fields.error("after", "An option after the throw has a cost, and adds a bonus or throws again.")
        return
    for key in ("again", "each"):
        if fields.data.get(key):
            raise fields.error(key, "This is only for an option after the throw.")
    if option.is_usual and not (option.group and option.only_describes):
        raise fields.error("usual", "A usual option is in a group, and has no cost and no effect on the dice.")
    if option.by_helper and (option.group or any(other.by_helper for other in sheet.options)):
        raise fields.error("helper", "Only one option can be a helper’s, and it is in no group.")


def _settable(game: Game) -> list[str]:
    """The pools and numbers that a sheet can set. In the game's own dice, the opposition's are the game master's."""
    return [each.id for each in game.parameters if each.side == PLAYER or game.has_own_dice]


def _scale(fields: Fields) -> range:
    low = fields.whole("from", -checks.MAX_DICE, checks.MAX_DICE - 1, 0)
    high = fields.whole("to", low + 1, min(low + MAX_STEPS, checks.MAX_DICE), min(low + 5, checks.MAX_DICE))
    return range(low, high + 1)


def _name(value: object) -> str:
    return checks.text(value, "A name", required=True)


def _choices(fields: Fields, key: str, what: str, known: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(fields.one_or_each(key, MAX_RATINGS, lambda value: checks.choice(value, what, known))))


def _amounts(table: Fields, most: int) -> Amounts:
    return tuple((key, table.whole(key, -most, most)) for key in table.data)
