"""The README's snippets, run as written on a small survey."""

import re
import shlex
from configparser import ConfigParser
from pathlib import Path

import numpy as np
import pandas as pd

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
    own, *_ = blocks("python")  # The others are cells of nbs/index.ipynb, which is run as a notebook.
    exec(own, {})
    assert "Delivery" in Path("report.html").read_text("utf-8") and "Delivery" in Path("themes.csv").read_text("utf-8")


def test_the_extras_and_targets_that_it_names_exist():
    (settings := ConfigParser()).read(ROOT / "settings.ini")
    (extras,) = [words[2].strip(".[]").split(",") for words in commands() if words[0] == "pip"]
    assert all(f"{extra}_requirements" in settings["DEFAULT"] for extra in extras)
    assert all(f"\n{words[1]}:" in (ROOT / "Makefile").read_text() for words in commands() if words[0] == "make")
