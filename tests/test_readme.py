"""The README's snippets, run as written on a small survey."""

import json
import re
import shlex
from configparser import ConfigParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from divtopic import __version__
from divtopic.cli import main

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text("utf-8")
SUBJECTS = [
    "parcel courier delivery van doorstep tracking driver depot",
    "salary bonus pension wage raise overtime payslip tax",
    "car parking garage permit space barrier ticket kerb",
    "soup canteen salad bread menu lunch coffee kitchen",
    "laptop screen keyboard password printer network mouse cable",
]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def commands():
    return [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]


def check_every_row(path):
    """Fill in a coding sheet as a reader would who knew each answer's subject."""
    sheet = pd.read_excel(path, engine="openpyxl")
    codes = {"Pay": SUBJECTS[1].split(), "Parking": SUBJECTS[2].split()}
    themes = ["".join(code for code, words in codes.items() if text.split()[-1] in words) for text in sheet["text"]]
    sheet.assign(themes=themes, checked="x").to_excel(path, index=False)


def test_the_snippets_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    for name, n_subjects in ("answers.csv", 4), ("february.csv", 5):
        subjects = [SUBJECTS[row % n_subjects].split() for row in range(120)]
        texts = ["the {} and the {} with a {} or {}".format(*rng.choice(words, 4, replace=False)) for words in subjects]
        pd.DataFrame({"answer": texts, "region": rng.choice(["north", "south"], 120)}).to_csv(name, index=False)
    for program, *arguments in commands():
        assert program != "divtopic" or not main(arguments)
    assert pd.read_csv("themes.csv")["topic"].nunique() == 4 and Path("report.html").exists()
    cells = ["".join(cell["source"]) for cell in json.loads((ROOT / "nbs/index.ipynb").read_bytes())["cells"]]
    names = {}
    for block in blocks("python"):
        if block.strip() not in cells:  # Those are run as a notebook.
            exec(block, names)
        if "coding_sheet" in block:
            check_every_row("sample.xlsx")
    assert names["coded"].accuracy()["share"].tolist()[:2] == pytest.approx([0.25, 0.25], abs=0.05)
    assert len(names["february"].new_topics) == 1
    assert "Delivery" in Path("report.html").read_text("utf-8") and "Delivery" in Path("themes.csv").read_text("utf-8")


def test_the_extras_and_targets_that_it_names_exist():
    (settings := ConfigParser()).read(ROOT / "settings.ini")
    (extras,) = [words[2].strip(".[]").split(",") for words in commands() if words[0] == "pip"]
    assert all(f"{extra}_requirements" in settings["DEFAULT"] for extra in extras)
    assert all(f"\n{words[1]}:" in (ROOT / "Makefile").read_text() for words in commands() if words[0] == "make")


def test_the_version_is_the_same_everywhere():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == __version__
    assert f"Version {__version__}." in (ROOT / "nbs/cite.ipynb").read_text("utf-8")
    assert re.search("^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1] == __version__
