import json

from counterpool.cli.commands import main

ROAD = "# Road\n| 2d6 | Meet |\n|---|---|\n| 2-6 | 2d4 wolves |\n| 7+ | [[Loot]] |\n\n# Loot\n1. A ring\n2. A key\n"


def run(capsys, tmp_path, *arguments, text=ROAD, encoding="utf-8"):
    (tmp_path / "table.md").write_text(text, encoding=encoding)
    code = main(["table", str(tmp_path / "table.md"), *arguments])
    printed = capsys.readouterr()
    return printed.err if code else printed.out


def test_json_has_each_rows_chance_and_the_roll(capsys, tmp_path):
    data = json.loads(run(capsys, tmp_path, "--json", "--bonus", "9", encoding="utf-16"))
    assert [(row["text"], row["chance"]) for row in data["rows"]] == [("2d4 wolves", "0"), ("[[Loot]]", "1")]
    assert data["roll"]["total"] == sum(data["roll"]["faces"]) + 9
    assert data["roll"]["text"] in ("A ring", "A key")


def test_a_table_is_chosen_by_name_and_a_seed_repeats_its_roll(capsys, tmp_path):
    report = run(capsys, tmp_path, "--name", "loot", "--seed", "1")
    assert report == run(capsys, tmp_path, "--name", "loot", "--seed", "1")
    assert report.splitlines()[:3] == ["Loot (d2)", "", "> 1   50.00%  1/2  A ring"]


def test_mistakes_name_their_cause(capsys, tmp_path):
    assert "Use Road or Loot." in run(capsys, tmp_path, "--name", "Lot")
    assert "overlap" in run(capsys, tmp_path, text="1-3 A\n3-6 B")
    assert main(["table", str(tmp_path / "none.md")]) == 2
