"""The manual's examples, run."""

import doctest
import html
import re
import shlex

import pytest

from counterpool import cli, load_game
from counterpool.cli.commands import EXAMPLES
from counterpool.formats.gamefile import read_game
from counterpool.formats.random_tables.text import read_tables
from counterpool.formats.typed import read_dice
from counterpool.words import slips
from sitebuild.manual import anchor
from sitebuild.tools import ROOT
from support.host import built_site
from support.tab import Tab

PAGES = {path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]}


def examples(language):
    found = [block for text in PAGES.values() for block in re.findall(f"```{language}\n(.*?)```", text, re.S)]
    assert found
    return found


@pytest.mark.parametrize("page", ["python.md", "notation.md"])
def test_python_examples(page):
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_command_examples(capsys):
    for block in examples("console"):
        command, _, printed = block.partition("\n")
        assert (cli.main(shlex.split(command)[2:]), capsys.readouterr().out) == (0, printed)


@pytest.mark.parametrize("command", ["odds", "roll", "score"])
def test_help_examples(command):
    assert [cli.main([command, *shlex.split(words)]) for words in EXAMPLES[command]] == [0, 0]


def test_game_file_examples():
    small, *_, full = (read_game(block.encode()) for block in examples("toml"))
    assert (small.id, small.outcome(1).success) == ("coin-toss", True)
    assert (slips.warnings(full), full.corruption.gained, full.sheet.filling.called("Cards").name) == ([], 2, "Hands")


def test_link_examples():
    for link in "".join(examples("link")).split():
        assert Tab(link[1:]).app.ui.error == ""
    [link] = re.findall('#([^"]*)"', "".join(examples("html")))
    assert "Vinnie" in Tab(html.unescape(link), embedded=True).do("embeds.card.roll").app.current.roll.setup.name


def test_typed_examples():
    first, *others = (read_dice(load_game("order-chaos"), line) for line in examples("dice")[0].splitlines())
    assert others == [first, first]
    tab = Tab().go("master").do("campaign.lists.read", list=examples("roster")[0]).do("campaign.lists.add")
    listed = tab.app.current.saved_opponents.values()
    assert [(entry.name, entry.number) for entry in listed] == [("Guard", 4), ("Vinnie the Knife", 6)]


def test_pages_link_to_what_exists():
    for page, text in PAGES.items():
        for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not heading or heading in map(anchor, re.findall("(?m)^#+ (.*)", PAGES[target])), (
                f"{page.name}: {heading}"
            )


def test_the_contents_list_every_page():
    listed = re.findall(r"\]\((.*?)\)", PAGES[ROOT / "docs/README.md"])
    assert {ROOT / "docs" / path for path in [*listed, "README.md"]} == set(ROOT.glob("docs/**/*.md"))


def test_the_sites_manual_links_to_what_exists_and_its_guides_are_stored_for_offline_use():
    site, stored = built_site(), built_site()["sw.js"].decode()
    for name in (name for name in site if name.startswith(("guide", "reference-"))):
        page = site[name].decode().partition("<main")[2]
        for path, heading in re.findall(r'(?:href|src)="(?!https:|\./")([^"#]*)#?([^"]*)"', page):
            assert not heading or f'id="{heading}"'.encode() in site[path or name], (name, path, heading)
            assert (path or name) in site, (name, path)
        for path in [name, *re.findall('src="(.*?)"', page)] if name.startswith("guide") else ():
            assert f'"{path}"' in stored


def test_the_example_of_a_random_table():
    [table] = read_tables(PAGES[ROOT / "docs/guides/random-tables.md"].split("```")[1].removeprefix("text"), "")
    assert (table.name, len(table.rows)) == ("On the road", 2)
