"""Texts on four known subjects. The first joins two of them, and the second is on none."""

import numpy as np

SUBJECTS = {
    "sea": "navy ship sailor fleet harbour anchor admiral cruiser voyage captain".split(),
    "tax": "tariff revenue budget deficit treasury debt customs income payment audit".split(),
    "school": "teacher pupil lesson exam classroom college textbook student diploma homework".split(),
    "farm": "wheat cattle harvest tractor barn orchard pasture barley plough dairy".split(),
}
COMMON = "report country matter question season people".split()
VAN = "My van stalls uphill; its gearbox grinds, the clutch slips and the radiator leaks near a harbour exam."


def sentence(subject, rng, n=10):
    return " ".join([*rng.choice(SUBJECTS[subject], n), *rng.choice(COMMON, 2)]).capitalize() + "."


def pile(n=240, sentences=2):
    rng = np.random.default_rng(0)
    plain = [" ".join(sentence(subject, rng) for _ in range(sentences)) for subject in [*SUBJECTS] * (n // 4)]
    return [" ".join(sentence(subject, rng) for subject in ("farm", "sea") for _ in range(sentences)), VAN, *plain]


TEXTS = pile()


def subject_of(text):
    (subject,) = {name for name, words in SUBJECTS.items() if any(word in text.lower() for word in words)}
    return subject
