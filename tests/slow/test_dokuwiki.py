"""The embed builder's output, pasted into Debian's DokuWiki."""

import shutil

import pytest

from support.chromium import says
from support.processes import free_port, serving
from support.strategies import AWKWARD_NAMES
from support.tab import Tab
from support.wikis import builders_code, check_everything_rolls

pytestmark = pytest.mark.slow
DOKUWIKI = "/usr/share/dokuwiki"
NAMES = [*AWKWARD_NAMES, "**a** //b// [[c]] {{d}} ^ :-) ~~NOTOC~~", "</nowiki> %% (c) ... --", "1. Guard"]
# It runs before each request, and gives the wiki settings and pages of its own.
PRELOAD = """<?php
define('DOKU_CONF', '{folder}/conf/');
"""
SETTINGS = """<?php
$conf['savedir'] = '{folder}/data';
$conf['useacl'] = 0;
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
"""
DATA_FOLDERS = "pages attic media media_attic meta media_meta cache index locks tmp log"


@pytest.fixture
def dokuwiki(visit, tmp_path):
    """Saves a page of a new wiki, and gives its address. The wiki's settings are in `tmp_path`."""
    for name in DATA_FOLDERS.split():
        (tmp_path / "data" / name).mkdir(parents=True)
    shutil.copytree("/etc/dokuwiki", tmp_path / "conf", ignore_dangling_symlinks=True)
    (tmp_path / "conf/local.php").write_text(SETTINGS.format(folder=tmp_path))
    (tmp_path / "preload.php").write_text(PRELOAD.format(folder=tmp_path))
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    visit.origins.append(origin)
    visit.expected.append("/favicon.ico")

    def save(text):
        (tmp_path / "data/pages/scene.txt").write_text(text)
        return f"{origin}/doku.php?id=scene"

    command = ["php", "-d", f"auto_prepend_file={tmp_path}/preload.php", "-S", f"127.0.0.1:{port}", "-t", DOKUWIKI]
    with serving(command, port):
        yield save


def test_the_table_keeps_names_as_text_and_its_links_roll(visit, dokuwiki):
    tab = Tab(base=visit.host.url).do("embeds.builder.wiki", value="dokuwiki")
    for name in NAMES:
        tab.do("campaign.opponents.add", name=name, number="4")
    page = visit.context(java_script_enabled=False).new_page()
    page.goto(dokuwiki(tab.do("embeds.builder.opponents").field("embed-code-1")) + "&do=export_xhtml")
    cells = page.locator("table.inline td:first-child").all_inner_texts()
    assert sorted(cell.strip() for cell in cells) == sorted(NAMES)
    says(visit.open(page.locator("table.inline a").first.get_attribute("href")), "to succeed")


def test_chips_tables_and_a_stat_block_roll(visit, dokuwiki, tmp_path):
    code, script = builders_code(visit.host.url, "dokuwiki")
    (tmp_path / "conf/userscript.js").write_text(script)
    page = visit.context(is_mobile=False).new_page()
    page.goto(dokuwiki(f"''dice: 2d6+3'' {code}"))
    check_everything_rolls(page)
