"""The still card reads links in JavaScript, before Python has started. One set of cases holds both readers to it."""

import json
import re
import subprocess

import pytest

from counterpool.formats.links import packed
from counterpool.rules.pools import SIDES
from sitebuild.pages import still_card_games
from sitebuild.tools import ROOT, node
from support.samples import SAMPLES
from support.tab import Tab

CASES = json.loads((SAMPLES / "still-cards.json").read_text(encoding="utf-8"))
PEEK = """
const [address, games, links] = JSON.parse(process.argv[1]);
const { peek, splitLink } = await import(address);
console.log(JSON.stringify(await Promise.all(links.map((link) => peek(splitLink(link), games)))));
"""


def card_in_python(link):
    app = Tab(link, embedded=True).app
    setup = app.current.roll.setup if app.current.roll else app.current.setup
    card = {"name": setup.name or setup.who or setup.rules.name}
    for side in SIDES:
        pools = [pool for pool in setup.game.parameters_of(side) if setup.sizes[pool.id]]
        card[side] = [{"name": pool.name, "size": setup.sizes[pool.id]} for pool in pools]
    return card | {"difficulty": max(0, setup.automatic - setup.bonus) if setup.game.difficulty else 0}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["about"])
def test_python_reads_each_case(case):
    """Where a link gives only one side, Python adds starting dice for the other, and the case leaves it out."""
    card = card_in_python(case["link"])
    assert {key: card[key] for key in case["card"]} == case["card"]


def in_version_4(link):
    return re.sub(r"(?<=cp\.link=)[12]", str(packed.VERSION), link)


@pytest.mark.parametrize("written", [str, in_version_4])
def test_javascript_reads_each_case(written):
    links = [written(case["link"]) for case in CASES]
    given = [(ROOT / "site/js/boot/link-preview.js").as_uri(), still_card_games(), links]
    command = [node(), "--input-type=module", "--eval", PEEK, json.dumps(given)]
    cards = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    for case, card in zip(CASES, cards, strict=True):
        assert {key: card[key] for key in case["card"]} == case["card"], case["about"]
