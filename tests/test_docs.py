"""The manual's examples, run."""

import doctest
import html
import re
import shlex

import pytest

from counterpool import cli, load_game
from counterpool.cli.commands import EXAMPLES
from counterpool.formats.gamefile import read_game
from counterpool.formats.typed import read_dice
from counterpool.words import slips
from sitebuild.tools import ROOT
from support.tab import Tab

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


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
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not heading or f"# {heading}".replace("-", " ") in PAGES[target].lower().replace("-", " ")
