"""A draft as the editor's sections, with a field for every key of a game file."""

from collections.abc import Callable, Iterator

from counterpool.app.screens.components.choices import Option
from counterpool.app.screens.games import sheet_fields
from counterpool.app.screens.games.fields import DraftTable, Field, FieldGroup, FieldKind, FormSection, ListItem, Width
from counterpool.app.screens.games.glossary import Scope
from counterpool.app.screens.games.item_summary import summary
from counterpool.formats.catalog import is_built_in
from counterpool.formats.drafting.draft import Draft
from counterpool.formats.drafting.references import formulas
from counterpool.formats.drafting.shape import KEY, NAMED_IN_FORMULAS, DraftPart, Rule, items, names
from counterpool.formats.drafting.written import numbers_on
from counterpool.formats.gamedata.faces import MAX_DIE
from counterpool.formats.gamedata.formulas import SHAPES
from counterpool.rules.game import Game
from counterpool.rules.pools import COLOURS, HITS, OPPOSITION, PLAYER
from counterpool.validation.fields import Data

MOST_TAPS = 20
NONE = {"": "None"}
SIDES = {PLAYER: "Player", OPPOSITION: "Opposition"}
KEEP = {"": "All", "lowest": "The lowest", "highest": "The highest"}
DECIDED_BY = {"highest": "The highest dice", "lowest": "The lowest dice"}
WHEN = {"always": "Any outcome", "success": "A success", "failure": "A failure"}

_BANDS = (
    "Every margin needs exactly one outcome. Leave an end blank for no limit; whichever covers 0 wins ties. "
    "To pick an outcome by a formula, tap its More. To change how the margin is worked out, tap More under The game."
)
_TESTS = "A roll gets the first outcome that fits it. Leave the last without a test or a margin, to take all the rest."
_HEADINGS: dict[DraftPart | Rule, tuple[str, str]] = {
    DraftPart.POOLS: ("Pools", ""),
    DraftPart.NUMBERS: ("Numbers", "Set for each roll, such as a target or a limit."),
    DraftPart.TALLIES: (
        "Tallies",
        "Counts besides hits: of some faces, of a symbol, or by a formula. Rolls can show them.",
    ),
    DraftPart.OUTCOMES: ("Outcomes", _TESTS),
    DraftPart.FLAGS: ("Flags", "Reported beside the outcome, such as a complication."),
    DraftPart.RATINGS: ("Ratings", "Groups of values that every character has."),
    DraftPart.LISTS: (
        "Lists",
        "Lines that each player names, such as skills. Give a highest value to have them rated.",
    ),
    DraftPart.TRACKS: ("Tracks", "Boxes, clocks and counters that rolls can mark or spend."),
    DraftPart.ROLLS: ("Named rolls", "Rolls that are made from the sheet."),
    DraftPart.OPTIONS: ("Options", "What a player may take for a roll, and what it costs."),
    Rule.AGAIN: ("The second throw", "A push or a reroll that the player may take."),
    Rule.DOMINANCE: ("Dominance", "One pool dominates, and colours the result."),
    Rule.CORRUPTION: ("The price of corruption", "When one pool dominates, a character changes for good."),
    Rule.STATS: ("Stats", "A character has several values, and each roll fills a pool with one of them."),
}
FieldsOf = Callable[[DraftTable, Data], Iterator[Field]]


def sections_of(draft: Draft, games: list[Game]) -> list[FormSection]:
    """Lay a draft out as the form's sections. A section that the game does not use has no groups."""
    form = draft.form
    outcomes = _list(form, DraftPart.OUTCOMES, _outcome)
    if not _has_tests(form):
        outcomes = outcomes._replace(title="Outcomes by margin", hint=_BANDS)
    stats = _rule(form, Rule.STATS, _stats)
    stats.groups.extend(_groups(form, DraftPart.KINDS, _kind))
    general = [field for field in _game(draft, games) if not draft.outer or field.path in ("die", "margin")]
    dice = [
        FormSection("game", "The dice" if draft.outer else "The game", "", [FieldGroup("game", general)]),
        _list(form, DraftPart.POOLS, _pool),
        _list(form, DraftPart.NUMBERS, _number),
        _list(form, DraftPart.TALLIES, _tally),
        outcomes,
        _list(form, DraftPart.FLAGS, _flag),
        _rule(form, Rule.AGAIN, _again),
    ]
    if draft.outer:
        return dice
    return [
        *dice,
        _rule(form, Rule.DOMINANCE, _dominance),
        *([_rule(form, Rule.CORRUPTION, _corruption)] if Rule.DOMINANCE in form else []),
        stats._replace(part=DraftPart.KINDS, is_folded=True),
        _list(form, DraftPart.RATINGS, sheet_fields.rating_group),
        _list(form, DraftPart.LISTS, sheet_fields.line_list),
        _list(form, DraftPart.TRACKS, sheet_fields.track),
        _list(form, DraftPart.ROLLS, sheet_fields.named_roll),
        _list(form, DraftPart.OPTIONS, sheet_fields.roll_option),
    ]


def group_key(part: DraftPart, item: Data) -> str:
    return f"{part}-{item.get(KEY, item['id'])}"


def _list(form: Data, part: DraftPart, fields_of: FieldsOf) -> FormSection:
    return FormSection(part, *_HEADINGS[part], list(_groups(form, part, fields_of)), part=part)


def _rule(form: Data, rule: Rule, fields_of: FieldsOf) -> FormSection:
    groups = [FieldGroup(rule, list(fields_of(DraftTable(form).inner(rule), form)))] if rule in form else []
    return FormSection(rule, *_HEADINGS[rule], groups, rule=rule)


def _groups(form: Data, part: DraftPart, fields_of: FieldsOf) -> Iterator[FieldGroup]:
    is_named = part in NAMED_IN_FORMULAS
    shows_id = is_named and (part is not DraftPart.POOLS or bool(formulas(form)))
    name_width = Width.LEADING if part is DraftPart.POOLS else Width.SHARED
    for place, item in enumerate(items(form, part)):
        table = DraftTable(item, f"{part.path}.{place}.")
        fields = [table.text("name", "Name", name_width), *fields_of(table, form)]
        # Sheets and links name a saved pool or number by its id, so that stays.
        if is_named and item["id"] != HITS and (KEY in item or part is DraftPart.TALLIES):
            fields.append(table.code("id", "Its name in formulas").folded())
        code, colour = item["id"] if shows_id else "", item.get("colour", "")
        about = ListItem(part, item["id"], item["name"], place, code, colour, summary(form, part, item))
        yield FieldGroup(group_key(part, item), fields, about)


def _has_tests(form: Data) -> bool:
    return any("when" in outcome for outcome in form["outcomes"])


def _capitalised(options: tuple[str, ...]) -> dict[str, str]:
    return {option: option.capitalize() for option in options}


def _game(draft: Draft, games: list[Game]) -> Iterator[Field]:
    form, game = draft.form, DraftTable(draft.form)
    bases = {other.id: other.name for other in games if other.id != draft.before.id or is_built_in(other)}
    if isinstance(base := form.get("based-on"), str):
        bases.setdefault(base, "A game that is not on this device")
    dice = {str(faces): f"d{faces}" for faces in range(2, MAX_DIE + 1)}
    parameters = {"": "The opposition’s first pool or number"} | names(form, DraftPart.POOLS, DraftPart.NUMBERS)
    yield game.text("name", "Name", Width.SHARED)
    is_die_used = any("faces" not in pool and "die" not in pool for pool in form["pools"])
    yield game.select("die", "Die", dice, Width.SHORT)._replace(kind=FieldKind.DIE, is_idle=not is_die_used)
    yield game.field(FieldKind.PROSE, "about", "What it is about")
    yield game.field(FieldKind.PROSE, "credit", "Credit")
    yield game.formula("margin", "The margin", Scope.MARGIN, "hits - opposition.hits").rare()
    yield game.select("based-on", "Also takes the characters of", {"": "No other game"} | bases, Width.LONG).rare()
    yield game.select("push", "The pool that players push with", NONE | names(form, DraftPart.POOLS), Width.LONG).rare()
    yield game.select("against", "What an opponent’s number sets", parameters, Width.LONG).rare()
    yield game.switch("difficulty", "Rolls can take a fixed difficulty").rare()
    yield game.switch("terms", "Pools are built from named terms").rare()


def _pool(pool: DraftTable, form: Data) -> Iterator[Field]:
    data = pool.data
    others = NONE | {other: name for other, name in names(form, DraftPart.POOLS).items() if other != data["id"]}
    if "size" not in data:
        yield pool.number("start", "Starts at", 0)
    yield pool.select("side", "Side", SIDES)
    yield pool.select("colour", "Colour", _capitalised(COLOURS))
    yield from _hits(pool, form["die"])
    if "faces" not in data:
        yield pool.number("die", "Sides of its own die", form["die"], Width.SHARED).rare()
    yield pool.number("size", "Fixed size", "any", Width.SHARED).rare()
    yield pool.code("faces", "Each side, in numbers or tallies’ letters", hint="-1 0 1, or - s ss sa").rare()
    yield pool.faces("explodes", "Faces that bring another die").rare()
    if Rule.AGAIN in form or "keeps" in data:
        usual = "none" if "picks" in form.get("again", {}) else "those that hit"
        yield pool.faces("keeps", "Faces that the second throw keeps", usual).rare()
    yield pool.select("replaces", "Replaces dice of", others).rare()
    yield pool.select("cancels", "Cancels like faces of", others).rare()
    yield from _empty(pool.inner("empty"), form)
    if Rule.DOMINANCE in form:
        yield pool.text("meaning", "What its dominance means")
        yield pool.text("failure-meaning", "What it means on a failure, if that differs").rare()


def _hits(pool: DraftTable, die: int) -> Iterator[Field]:
    faces, rule = numbers_on(pool.data, die), pool.data.get(HITS, [])
    is_typed, can_tap = not isinstance(rule, list), 0 < len(faces) <= MOST_TAPS
    tapped = [] if is_typed else [face for face in faces if face in rule]
    if can_tap and not is_typed:
        taps = [Option(str(face), str(face), face in tapped) for face in faces]
        yield pool.field(FieldKind.HITS, HITS, "Faces that hit")._replace(ticks=taps)
    else:
        shown = DraftTable({HITS: rule if is_typed else tapped or ""}, pool.path)
        yield shown.faces(HITS, "Faces that hit").rare(not faces)
    if can_tap:
        yield Field(FieldKind.TYPING, f"{pool.path}typed", "Type the hits instead", is_typed).folded()


def _empty(empty: DraftTable, form: Data) -> Iterator[Field]:
    yield empty.number("dice", "With no dice, roll", "none", Width.SHARED).rare()
    if "dice" not in empty.data:
        return
    yield empty.select("keep", "Of those, keep", KEEP)
    yield empty.faces(HITS, "With no dice, faces that hit", "as usual").rare()
    for tally in items(form, DraftPart.TALLIES):
        if tally["id"] != HITS:
            label = f"With no dice, faces for {tally['name']}"
            yield from _adding(empty.inner("adds").faces(tally["id"], label, "as usual").rare(), tally)


def _adding(field: Field, tally: Data) -> list[Field]:
    """The field for what faces add to a tally. It is left out where it is empty and the tally has a formula."""
    return [field] if field.value or "is" not in tally else []


def _number(number: DraftTable, form: Data) -> Iterator[Field]:
    yield number.select("side", "Set by", SIDES)
    yield number.number("from", "Lowest", 0, Width.SHARED)
    yield number.number("to", "Highest", 100, Width.SHARED)
    yield number.number("default", "If left out", "nearest to 0", Width.SHARED)
    yield number.number("start", "Starts at", "as if left out", Width.SHARED)


def _tally(tally: DraftTable, form: Data) -> Iterator[Field]:
    data = tally.data
    is_hits = data["id"] == HITS
    adders = [DraftTable(pool, f"pools.{place}.") for place, pool in enumerate(form["pools"])]
    faces = [pool.inner("adds").faces(data["id"], f"Faces of {pool.data['name']} that add to it") for pool in adders]
    is_settled = is_hits or "letter" in data or "is" in data or any(field.value for field in faces)
    yield tally.code("letter", "Letter", Width.LETTER).rare(is_settled)
    if "letter" in data:
        yield tally.select("shape", "Symbol", {"": "Any"} | _capitalised(SHAPES))
    if not is_hits:
        yield tally.formula("is", "Worked out by a formula", Scope.TALLY, "such as hits - 1").rare(is_settled)
        for field in faces:
            yield from _adding(field.rare("letter" in data), data)
    yield tally.switch("shown", "Shown")


def _outcome(outcome: DraftTable, form: Data) -> Iterator[Field]:
    has_tests = _has_tests(form)
    yield outcome.number("from", "From", "any").rare(has_tests)
    yield outcome.number("to", "To", "any").rare(has_tests)
    label = "Its test, as well as From and To" if outcome.data.keys() & {"from", "to"} and has_tests else "Its test"
    yield outcome.formula("when", label, Scope.RESULT, "none").rare(not has_tests)
    yield outcome.text("meaning", "What it means").rare()
    yield outcome.number("fills", "Fills clock", "usual").rare()
    yield outcome.number("harms", "Fills harm", "usual").rare()
    yield outcome.switch("success", "A success")


def _flag(flag: DraftTable, form: Data) -> Iterator[Field]:
    yield flag.formula("when", "Its test", Scope.RESULT, "such as hits = 0")
    yield flag.formula("count", "How many, by a formula", Scope.RESULT, "not counted").rare()
    yield flag.text("meaning", "What it means").rare()
    yield flag.switch("first", "Stays as the first throw left it").rare()
    yield flag.switch("good", "Good news")


def _again(again: DraftTable, form: Data) -> Iterator[Field]:
    pools = names(form, DraftPart.POOLS)
    yield again.text("name", "Name", Width.SHARED, "Second throw")
    yield again.number("picks", "Dice the player picks", "all not kept", Width.SHARED)
    yield again.ticks("pools", "Pools that are thrown again", pools)
    for pool, name in pools.items():
        yield again.inner("adds").number(pool, f"Dice added to {name}", "none", Width.SHARED).rare()
    if flags := names(form, DraftPart.FLAGS):
        yield again.ticks("unless", "Flags that bar it", flags)


def _dominance(rule: DraftTable, form: Data) -> Iterator[Field]:
    ranked = dict.fromkeys(rule.data["pools"], "") | names(form, DraftPart.POOLS)
    yield rule.select("by", "Decided by", DECIDED_BY)
    yield rule.ticks("pools", "Pools that take part, first to win a dead heat at the top", ranked, FieldKind.RANKING)


def _corruption(rule: DraftTable, form: Data) -> Iterator[Field]:
    pools = names(form, DraftPart.POOLS)
    yield rule.select("trigger", "When this dominates", pools)
    yield rule.select("when", "On", WHEN)
    yield rule.select("loses", "Pool that loses", pools, Width.LONG)
    yield rule.number("lost", "Dice lost", 1)
    yield rule.select("gains", "Pool that gains", pools, Width.LONG)
    yield rule.number("gained", "Dice gained", 1)


def _stats(stats: DraftTable, form: Data) -> Iterator[Field]:
    yield stats.select("pool", "The pool that they fill", names(form, DraftPart.POOLS))
    yield stats.text("spheres", "Spheres, with commas between", hint="such as Physical, Mental")


def _kind(kind: DraftTable, form: Data) -> Iterator[Field]:
    yield kind.text("aspects", "Its name in each sphere, with commas between").rare(not form["stats"].get("spheres"))
