"""The embed builder's table, pasted into Debian's DokuWiki."""

import shutil

import pytest

from support.chromium import says
from support.processes import free_port, serving
from support.strategies import AWKWARD_NAMES
from support.tab import Tab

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


def test_the_table_keeps_names_as_text_and_its_links_roll(visit, tmp_path):
    tab = Tab(base=visit.host.url).do("embeds.builder.wiki", value="dokuwiki")
    for name in NAMES:
        tab.do("campaign.opponents.add", name=name, number="4")
    for name in DATA_FOLDERS.split():
        (tmp_path / "data" / name).mkdir(parents=True)
    (tmp_path / "data/pages/scene.txt").write_text(tab.do("embeds.builder.opponents").field("embed-code-1"))
    shutil.copytree("/etc/dokuwiki", tmp_path / "conf", ignore_dangling_symlinks=True)
    (tmp_path / "conf/local.php").write_text(SETTINGS.format(folder=tmp_path))
    (tmp_path / "preload.php").write_text(PRELOAD.format(folder=tmp_path))

    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    visit.origins.append(origin)
    visit.expected.append("/favicon.ico")
    command = ["php", "-d", f"auto_prepend_file={tmp_path}/preload.php", "-S", f"127.0.0.1:{port}", "-t", DOKUWIKI]
    with serving(command, port):
        page = visit.context(java_script_enabled=False).new_page()
        page.goto(f"{origin}/doku.php?id=scene&do=export_xhtml")
        cells = page.locator("table.inline td:first-child").all_inner_texts()
        assert sorted(cell.strip() for cell in cells) == sorted(NAMES)
        says(visit.open(page.locator("table.inline a").first.get_attribute("href")), "to succeed")
