"""Games of every kind in the editor, made with nothing but the controls that are on the screen."""

import random
import tomllib
from dataclasses import replace

import pytest

from counterpool import load_game
from counterpool.app.services.drafts import Drafts
from counterpool.formats.catalog import list_games
from counterpool.formats.drafting.draft import Draft
from counterpool.formats.drafting.sheet import dice_form
from counterpool.formats.drafting.written import list_text, rule_text
from counterpool.formats.gamedata.reading import game_from_data
from counterpool.formats.gamedata.writing import game_to_data
from counterpool.words import slips
from support.controls import controls
from support.strategies import some_of
from support.tab import Tab

pytestmark = pytest.mark.long

SHEET_PARTS = ("ratings", "lists", "tracks", "rolls", "options")
POOL = 'name = "Dice", side = "player", start = 3'
RELATIVES = {
    "tens and a botch": f"""
        die = 10
        pools = [{{ {POOL}, hits = {{ 7-9 = 1, 10 = 2 }}, adds = {{ ones = [1] }} }}]
        outcomes = [
          {{ name = "Hit", from = 1 }}, {{ name = "Botch", when = "hits = 0 and ones > 0" }}, {{ name = "Miss" }},
        ]""",
    "a marked die": f"""
        die = 6
        pools = [
          {{ {POOL}, hits = {{ 4-5 = 1, 6 = 2 }} }},
          {{ name = "Wrath", side = "player", size = 1, hits = {{ 4-5 = 1, 6 = 2 }} }},
        ]
        numbers = [{{ name = "Needed", side = "opposition", start = 2 }}]
        margin = "hits - needed"
        outcomes = [{{ name = "Hit", from = 0 }}, {{ name = "Miss", to = -1 }}]
        flags = [{{ name = "Glory", when = "highest(wrath) = 6", good = true }}]""",
    "under a target": f"""
        die = 20
        pools = [{{ {POOL}, hits = "(face <= target) + (face = 1)", adds = {{ twenties = [20] }} }}]
        numbers = [{{ name = "Target", from = 1, to = 20, default = 10 }}]
        difficulty = true
        outcomes = [{{ name = "Hit", from = 0 }}, {{ name = "Miss", to = -1 }}, ]
        flags = [{{ name = "Complication", when = "twenties > 0", count = "twenties" }}]""",
    "one against two": """
        die = 6
        pools = [
          { name = "Action", side = "player", size = 1 },
          { name = "Challenge", side = "opposition", die = 100, size = 2 },
        ]
        outcomes = [
          { name = "Strong", when = "total > highest(challenge)", success = true },
          { name = "Weak", when = "total > lowest(challenge)", success = true },
          { name = "Miss" },
        ]""",
    "a barred push": f"""
        die = 6
        pools = [
          {{ {POOL}, hits = [6], empty = {{ dice = 2, keep = "highest", hits = [], adds = {{ ones = "1-2" }} }} }},
          {{ name = "Stress", side = "player", hits = [6], adds = {{ ones = [1] }}, keeps = [], start = 1 }},
        ]
        outcomes = [{{ name = "Hit", from = 1 }}, {{ name = "Miss", to = 0 }}]
        flags = [{{ name = "Panic", when = "ones > 0" }}]
        again = {{ name = "Push", adds = {{ stress = 1 }}, unless = "panic" }}""",
}
GAMES = {game: load_game(game) for game in list_games()}
GAMES |= {name: game_from_data({"name": name} | tomllib.loads(text)) for name, text in RELATIVES.items()}


class Designer:
    """Uses a control only if it is on the screen, opening folds to look for it."""

    def __init__(self, game=""):
        self.tab = Tab().do("games.editor.begin", game=game) if game else Tab().do("games.editor.new", kind="hits")

    @property
    def form(self):
        return self.tab.app.get(Drafts).open.form

    def find(self, action, **data):
        offered = [control for control in controls(self.tab) if control.action.startswith("games.editor.")]
        for control in offered:
            if control.action.endswith(f".{action}") and data.items() <= control.data.items():
                return control
        folds = [control.data["key"] for control in offered if control.attributes.get("aria-expanded") == "false"]
        closed = [key for key in folds if "." not in key and key != "margin"]
        assert closed, f"There is no control for {action} {data}"
        for key in closed:
            self.tab.do("games.editor.fold", key=key)
        return self.find(action, **data)

    def use(self, action, value=None, **data):
        control = self.find(action, **data)
        assert control.tag != "select" or value in control.values
        self.tab.do(control.action, **control.data | ({} if value is None else {"value": value}))
        assert not self.tab.app.ui.error
        return self

    def fill(self, path, value):
        if isinstance(value, dict) and path.endswith(("adds", "empty")):
            for key, inner in value.items():
                self.fill(f"{path}.{key}", inner)
        elif isinstance(value, bool):
            self.use("change", "on" if value else "", path=path)
        else:
            is_a_list = path.endswith(("faces", "spheres", "aspects", "names", "ladder"))
            self.use("change", list_text(value) if is_a_list else rule_text(value), path=path)
        return self

    def build(self, game):
        data = Draft.of(game).form
        self._build_dice(data)
        self._build_sheet(data)
        return self.fill("name", "Mine")

    def _build_sheet(self, data):
        parts = [part for part in SHEET_PARTS if part in data]
        for part in parts:
            self._add_all(part, data[part])
        for part in parts:
            for place, item in enumerate(data[part]):
                if "rules" in item:
                    self.use("edit_dice", roll=self.form[part][place]["id"])
                    self._build_dice(Draft.of(game_from_data(dice_form(data, item))).form)
                    self.use("save")
                for key in item.keys() - {"id", "name", "rules"}:
                    self._set_on_the_sheet(f"{part}.{place}.{key}", item[key], self.form[part][place].get(key, ()))
                if part == "tracks" and "boxes" not in item:
                    self.fill(f"tracks.{place}.boxes", "")
        for track, formula in data.get("effects", {}).items():
            self.fill(f"effects.{track}", formula)

    def _set_on_the_sheet(self, path, value, before):
        if isinstance(value, dict):
            for key, inner in value.items():
                self.fill(f"{path}.{key}", inner)
        elif path.endswith(("ratings", "values", "rolls")):
            for item in dict.fromkeys([*before, *value]):
                self.use("tick", "on" if item in value else "", path=path, item=item)
        else:
            self.fill(path, value)

    def _build_dice(self, data):
        for part in ("pools", "outcomes"):
            for item in list(self.form[part]):
                self.use("remove", part=part, item=item["id"])
        self.use("die", str(data["die"]))
        parts = [part for part in ("pools", "numbers", "tallies", "outcomes", "flags") if part in data]
        for part in parts:
            self._add_all(part, data[part])
        for rule in ("again", "dominance", "corruption", "stats"):
            if rule in data:
                self._set_rule(rule, data[rule])
        for part in parts:
            for place, item in enumerate(data[part]):
                self._describe(part, place, item)
        for key in data.keys() & {"about", "credit", "margin", "against", "push", "difficulty", "terms"}:
            self.fill(key, data[key])

    def _add_all(self, part, wanted):
        for place, item in enumerate(wanted):
            if item["id"] == "hits":
                self.use("name_hits")
            else:
                self.use("add", part=part)
            self.fill(f"{part}.{place}.name", item["name"])
            if part in ("pools", "numbers", "tallies") and self.form[part][place]["id"] != item["id"]:
                self.fill(f"{part}.{place}.id", item["id"])

    def _describe(self, part, place, item):
        usual = {"outcomes": {"from": "", "to": ""}, "pools": {"start": ""}}.get(part, {})
        for key, value in (usual | item).items():
            if key == "hits" and (self.form[part][place]["hits"] == [] or value):
                self._set_hits(place, value)
            elif key not in ("id", "hits"):
                self.fill(f"{part}.{place}.{key}", value)

    def _set_hits(self, place, rule):
        if isinstance(rule, list):
            for face in rule:
                self.use("hit", "on", index=str(place), face=str(face))
        else:
            self.use("type_hits", "on", index=str(place)).fill(f"pools.{place}.hits", rule)

    def _set_rule(self, rule, wanted):
        self.use("switch", rule=rule)
        for key, value in wanted.items():
            if key in ("pools", "unless"):
                for item in self.form[rule].get(key, []):
                    self.use("tick", "", path=f"{rule}.{key}", item=item)
                for item in value:
                    self.use("tick", "on", path=f"{rule}.{key}", item=item)
            elif key == "kinds":
                for place, kind in enumerate(value):
                    if place:
                        self.use("add", part="kinds")
                    self.fill(f"stats.kinds.{place}.name", kind["name"])
                    self.fill(f"stats.kinds.{place}.aspects", kind["aspects"])
            else:
                self.fill(f"{rule}.{key}", value)

    def save(self):
        return self.use("save").tab.app.current.game


def item_folds(tab, expanded):
    folds = [control.data["key"] for control in controls(tab) if control.attributes.get("aria-expanded") == expanded]
    return [key for key in folds if key.startswith("item-")]


def rules_of(game):
    """Outcomes, flags, lists, named rolls and options take their ids from their names."""
    data = game_to_data(replace(game, id="game", name="Game", sheet_source=None))
    for item in (*data["outcomes"], *data.get("flags", [])):
        del item["id"]
    rolls = [roll._replace(rules=roll.rules and rules_of(roll.rules)) for roll in game.sheet.rolls]
    by_name = [[each._replace(id="") for each in part] for part in (game.sheet.lists, rolls, game.sheet.options)]
    return data, game.sheet.groups, game.sheet.tracks, *by_name


@pytest.mark.parametrize("name", some_of(GAMES))
def test_a_game_can_be_built_from_nothing(name):
    assert rules_of(Designer().build(GAMES[name]).save()) == rules_of(GAMES[name])


@pytest.mark.parametrize("name", GAMES)
def test_a_stored_draft_gives_back_its_game_and_no_warning(name):
    game = GAMES[name]
    assert Draft.from_data(Draft.of(game).to_data()).game() == game
    assert slips.warnings(game) == []


@pytest.mark.parametrize("name", list_games())
def test_a_game_saved_unchanged_has_the_same_rules(name):
    designer, game = Designer(name), GAMES[name]
    assert "The odds are as before." in designer.tab.text
    assert "can’t happen" not in designer.tab.text
    for key in item_folds(designer.tab, "false"):
        designer.use("fold", key=key)
    for control in controls(designer.tab):  # Even if every field is typed again.
        if control.action == "games.editor.change" and control.kind in ("text", "number"):
            designer.tab.do(control.action, **control.data, value=control.attributes["value"])
        elif control.kind == "textarea":
            designer.tab.do(control.action, **control.data, value=designer.tab.field(control.attributes["id"]))
    assert replace(designer.save(), id=game.id, name=game.name, credit=game.credit, based_on="") == game


@pytest.mark.parametrize("name", ["order-chaos", "fringe"])
def test_what_a_game_does_not_use_is_folded_away(name):
    paths = [control.data.get("path", "") for control in controls(Designer(name).tab)]
    keys = {path.rpartition(".")[2] for path in paths if not path.startswith(("dominance", "corruption"))}
    assert keys <= {
        *("", "name", "about", "credit", "based-on", "push", "terms", "outcomes"),
        *("start", "side", "colour", "meaning", "from", "to", "success"),
    }


def test_a_large_game_opens_only_what_is_new_or_wrong():
    assert not item_folds(Designer("order-chaos").tab, "false")
    designer = Designer("vampire-5")
    assert "Bestial failure beast >= 1" in designer.tab.text
    assert not item_folds(designer.tab, "true")
    assert len(item_folds(designer.use("add", part="numbers").tab, "true")) == 1
    tab = designer.fill("outcomes.1.when", "tens >").tab.reload()
    assert item_folds(tab, "true") == ["item-outcomes-critical"]
    tab.do("games.editor.change", path="outcomes.1.when", value="tens > 1")
    assert item_folds(tab, "true") == ["item-outcomes-critical"]


def test_a_line_break_does_not_break_a_formula():
    game = Designer("vampire-5").fill("outcomes.1.when", "mar\ngin >= 0 and\ntens >= 2\n").save()
    assert game.outcomes == GAMES["vampire-5"].outcomes


def test_a_die_that_no_pool_uses_is_folded_away():
    assert 'id="edit-die"' not in Designer("genesys").tab.regions["screen"]


@pytest.mark.parametrize("name", ["", *list_games()])
def test_only_a_changed_draft_is_kept(name):
    assert "unfinished draft" not in Designer(name).tab.restart().do("games.editor.new", kind="hits").text
    assert "unfinished draft" in Designer(name).fill("name", "Mine").tab.do("games.editor.new", kind="hits").text


def test_renaming_leaves_formulas_alone():
    game = Designer("vampire-5").fill("pools.1.name", "Thirst").fill("tallies.0.name", "Crowns").save()
    assert game.outcomes == GAMES["vampire-5"].outcomes
    assert game.tally("tens").name == "Crowns"


def test_an_id_follows_a_new_name_until_a_formula_uses_it():
    designer = Designer().use("add", part="numbers").fill("numbers.0.name", "Target").fill("margin", "hits - target")
    game = designer.fill("numbers.0.name", "Goal").save()
    assert game.numbers[0][:2] == ("target", "Goal")


def test_formulas_follow_a_new_id():
    game = Designer("vampire-5").fill("tallies.0.id", "crowns").save()
    assert game.outcomes[0].when.text == "margin >= 0 and crowns >= 2 and hunger.crowns >= 1"
    assert "crowns" in dict(game.pools[0].adds)


@pytest.mark.parametrize(("name", "formula"), [("Hits 1", "hits-1"), ("Opposition", "hits - opposition.hits")])
def test_a_new_name_never_captures_part_of_a_formula(name, formula):
    designer = Designer().fill("pools.1.name", "Foe").fill("margin", formula).use("add", part="pools")
    game = designer.fill("pools.2.name", name).save()
    assert game.margin.text == formula
    assert game.margin.tree.sign == "-"
    assert game.pools[2].id not in ("hits-1", "opposition")


def test_an_id_that_is_taken_is_refused():
    tab = Designer("vampire-5").tab.do("games.editor.change", path="tallies.1.id", value="hunger")
    assert "“hunger” already means something" in tab.app.ui.error


@pytest.mark.parametrize(
    ("game", "part", "item", "message"),
    [
        ("shadowrun-5", "tallies", "ones", "That breaks what still names it: Glitch and Critical glitch."),
        ("shadowrun-5", "numbers", "threshold", "That breaks what still names it: the margin."),
        ("storyteller-20", "numbers", "target", "That breaks what still names it: Dice."),
        ("genesys", "tallies", "triumph", "That breaks what still names it: Triumph and Proficiency."),
        ("neon-city", "pools", "action", "and with it the rule that Danger cancels its dice. That breaks"),
        ("year-zero", "tallies", "hits", "Removed Successes. Undo"),
    ],
)
def test_a_removal_says_what_it_breaks_and_can_be_undone(game, part, item, message):
    designer = Designer(game).use("remove", part=part, item=item)
    assert message in designer.tab.text
    designer.fill("name", "Mine").tab.undo()
    saved = designer.save()
    assert saved.name == "Mine"
    assert game_to_data(saved)["pools"] == game_to_data(GAMES[game])["pools"]
    assert saved.tallies == GAMES[game].tallies


def test_a_removed_stat_comes_back_beside_later_changes():
    designer = Designer("order-chaos").use("remove", part="kinds", item="stat-0").fill("stats.kinds.0.name", "Grit")
    designer.tab.undo()
    assert [kind.name for kind in designer.save().stats.kinds] == ["Power", "Grit", "Finesse"]


@pytest.mark.parametrize(
    ("path", "value", "problem"),
    [
        ("flags.0.when", "once > 1", "Flag 1, Its test, at character 1: Nothing here is called “once”. Did you mean"),
        ("flags.0.when", "ones >", "Flag 1, Its test, at the end: Expected a name"),
        ("flags.0.when", "", "Flag 1, Its test: A formula cannot be empty"),
        ("pools.0.adds.ones", "7", "Tally 1, Faces of Dice that add to it: A face of a d6"),
        ("pools.0.adds.ones", "1=1, 1=2", "The face 1 is given twice"),
        ("pools.0.explodes", "2+", "Pool 1, Faces that bring another die: More than half"),
        ("pools.0.die", "101", "Pool 1, Sides of its own die:"),
        ("pools.0.faces", "- s", "No tally has the letter “s”"),
        ("numbers.0.to", "-1", "Number 1, Highest:"),
        ("again.adds.dice", "11", "Dice added to Dice:"),
        ("against", "limit", "Limit is not the opposition’s"),
        ("outcomes.1.from", "-3", "Clear the From of Failure"),
    ],
)
def test_a_mistake_is_shown_at_its_field_and_outlives_a_restart(path, value, problem):
    tab = Designer("shadowrun-5").fill(path, value).tab.reload()
    assert problem in tab.text
    assert tab.regions["screen"].count('<p class="warning full" id="edit-mistake">') == 1
    assert problem in tab.do("games.editor.save").app.ui.error


def test_a_mistake_in_a_formula_is_marked():
    assert (
        "hits + <mark>once</mark> &gt; 1" in Designer("blades").fill("margin", "hits + once > 1").tab.regions["screen"]
    )


def test_each_formula_has_the_names_that_it_may_use():
    assert "ones Glitch" in Designer("shadowrun-5").use("fold", key="flags.0.when").tab.text
    text = Designer("storyteller-20").use("fold", key="pools.0.hits").tab.text
    assert "target Target" in text
    assert "highest(" not in text


def test_hits_can_be_typed_and_tapped_in_turn():
    designer = Designer("fringe").use("type_hits", "on", index="0").fill("pools.0.hits", "5+")
    assert designer.use("type_hits", "", index="0").form["pools"][0]["hits"] == [5, 6]
    designer = Designer("storyteller-20").use("type_hits", "", index="0")
    assert "they were cleared" in designer.tab.text
    designer.tab.undo()
    assert designer.save().pools == GAMES["storyteller-20"].pools


def test_before_and_after_cover_flags_and_the_second_throw():
    text = Designer("year-zero").fill("pools.0.keeps", "6").tab.text
    once, _, again = text.partition("Always taking Push Before After")
    assert "Success 66.51% 66.51%" in once
    assert "Harm 66.51% 34.61%" not in once
    assert "Harm with Push 62% → 36%" in again


def test_before_and_after_are_at_the_numbers_tried():
    designer = (
        Designer("storyteller-20").use("try_size", "1", parameter="dice").use("try_size", "9", parameter="target")
    )
    assert "Success 20.00% 20.00%" in designer.tab.text
    assert "from 2 to 10" in designer.tab.do("games.editor.try_size", parameter="target", value="11").app.ui.error
    assert (
        "Success 30.00% 30.00%" in designer.fill("numbers.0.to", "8").use("try_size", "8", parameter="target").tab.text
    )


def test_odds_that_are_refused_say_why():
    designer = Designer("genesys")
    for pool in GAMES["genesys"].pool_ids:
        designer.use("try_size", "100", parameter=pool)
    designer.fill("flags.0.when", "advantage * threat > success * failure")
    assert "The odds after cannot all be given." in designer.tab.text
    assert "work limit" in designer.tab.text


@pytest.mark.parametrize(
    ("game", "changes", "warning"),
    [
        ("blades", {"outcomes.1.when": "best = 7"}, "Success can’t happen"),
        ("blades", {"outcomes.1.when": "best >= 4"}, "Partial success can’t happen"),
        ("blades", {"outcomes.3.when": "best = 1"}, "can have no outcome"),
        ("genesys", {"flags.2.when": "boost.triumph > 0"}, "Triumph can’t happen"),
        ("vampire-5", {"outcomes.1.when": "margin >= 0"}, "Success can’t happen"),
        ("year-zero", {"flags.0.when": "skill.banes > 0"}, "Harm can’t happen"),
        ("chronicles", {"difficulty": True, "outcomes.0.when": "margin >= 1"}, "Success can’t happen"),
        ("fate", {"margin": "total", "outcomes.0.from": "5", "outcomes.1.to": "4"}, "it needs a margin of +5"),
    ],
)
def test_slips_are_pointed_out(game, changes, warning):
    designer = Designer(game)
    for path, value in changes.items():
        designer.fill(path, value)
    assert warning in designer.tab.text


@pytest.mark.parametrize(
    "test", ["target = 7 and specialty", "dice = 1 and ones = 1", "hits >= 30", "dice = 3 and target = 10"]
)
def test_a_rare_outcome_is_no_slip(test):
    assert "can’t happen" not in Designer("storyteller-20").fill("outcomes.0.when", test).tab.text


def test_a_draft_of_the_earlier_editor_names_its_new_parts():
    data = Draft.of(GAMES["fringe"]).to_data()
    data["form"]["terms"] = False
    data["form"]["pools"].append({"id": "new-1a2b3c", "name": "Luck", "side": "player", "colour": "pink", "hits": [6]})
    data["form"]["push"] = "new-1a2b3c"
    assert Draft.from_data(data).game().push == "luck"


TYPED = ["", "0", "1", "2", "-1", "101", "s", "4+", "1=2", "none", "face > 2", "hits", "ones > 0", "- s", "A, B", "(<&"]


@pytest.mark.parametrize("name", list_games())
def test_no_use_of_the_controls_crashes_or_spoils_the_draft(name):
    rng, tab = random.Random(name), Designer(name).tab
    leaving = ("save", "discard", "compare")
    for _ in some_of(range(60)):
        offered = [each for each in controls(tab) if "editor." in each.action and not each.action.endswith(leaving)]
        control = rng.choice(offered)
        typed = (
            {}
            if control.tag == "button"
            else {"value": rng.choice([*control.values, ""][:99] + TYPED * (not control.values))}
        )
        tab.do(control.action, **control.data | typed)
        if rng.random() < 0.2:
            tab.undo()
    assert not tab.reload().app.library.records.unreadable
