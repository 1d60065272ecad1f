"""Scores rounds whose truth is known with `referee score`, and marks the results.

    python -m datasets.evaluation.rounds reporting

Name films or saved observations, each with a truth of the same name ending .json, or sets of
streams that `python -m datasets.streams` has made.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from datasets import GENERATED, streams
from datasets.evaluation.metrics import Json, count_results
from referee.tracking.stream import SUFFIX

ROOT = Path(__file__).resolve().parents[2]
TONES = ("pale", "middle", "dark")


def _referee(*arguments: object) -> bytes:
    command = [sys.executable, "-m", "referee", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def evaluate(path: Path, is_marked: bool = True) -> Counter[str]:
    """The marks of a film, or of its observations. The centre is given if it `is_marked`. Players
    are grouped by skin tone and by side of the table."""
    truth: Json = json.loads(path.with_suffix(".json").read_text("utf-8"))
    seats = [f"--seat={name}={hours}" for name, hours in truth["seats"].items()]
    seats += [f"--rules={truth['rules']}"] if "rules" in truth else []
    if (saved := path.with_suffix(SUFFIX)) != path:
        centre = " ".join(f"{x},{y}" for x, y in truth.get("centre", ()) if is_marked)
        zone = [f"--centre={centre}"] if centre else []
        _referee("landings", path.resolve(), *seats, *zone, "--save", saved.resolve())
    counts = count_results(
        truth, json.loads(_referee("score", saved.resolve(), "--json", *seats))["plays"]
    )
    for name, hours in truth["seats"].items():
        side = round(float(str(hours).split(",")[0]) / 3) % 4
        groups = [("top", "right", "bottom", "left")[side]]
        if name in truth.get("skin_tones", {}):
            groups.append(TONES[min(2, int(truth["skin_tones"][name] * 3))] + " skin")
        for what in ("stands", "credited"):
            count = counts.pop(f"{what} {name}", 0)
            counts.update({f"{what}: {group}": count for group in groups})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="+", help=f"files, or any of {', '.join(streams.SEEDS)}")
    parser.add_argument("--folder", type=Path, default=GENERATED, help="where the sets are")
    args = parser.parse_args()
    named = (streams.made(n, args.folder) if n in streams.SEEDS else [Path(n)] for n in args.rounds)
    total: Counter[str] = Counter()
    for path in (path for paths in named for path in paths):
        n = evaluate(path)
        total.update(n, rounds=1, clean=not n["silent"])
        print(
            f"{path.name}: {n['credited']}/{n['stands']} credited, {n['silent']} silent errors, "
            f"{n['questions']} questions",
            flush=True,
        )
    print(f"{total['clean']} of {total['rounds']} rounds clean, {total['questions']} questions")
    print(f"{total['sure and wrong']} of {total['sure']} sure plays wrong")
    print(f"{total['silent']} silent errors")
    for key in sorted(key for key in total if key.startswith("stands") and total[key]):
        credited = total[name := key.replace("stands", "credited")]
        print(f"{name} {credited}/{total[key]} = {credited / total[key]:.3f}")


if __name__ == "__main__":
    main()
