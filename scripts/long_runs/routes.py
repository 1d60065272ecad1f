"""Has schemathesis try every route of the dashboard, the phones and the camera, looking for a 5xx.

    python -m scripts.long_runs.routes --examples 200

Half of the ids and names that it sends are swapped for real ones, to get past the first check.
"""

from __future__ import annotations

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import httpx
import hypothesis
import schemathesis
from hypothesis import strategies

from scripts.harness import CENTRE_CLIP, CENTRE_SEATS, Dashboard, dashboard, phone

LAST = ("/api/new-match", "/api/seats", "/api/phones", "/api/source")
"""These take away what the others need."""
SLOW = (
    "/api/reach",
    "/api/checks",
    "/api/aim",
    "/api/dealt",
    "/api/deck/show",
    "/api/backs/show",
    "/api/demo",
)
REAL = {"match": 1, "number": 1, "round": 1, "play": 1, "player": "South", "name": "South"}


def _make_real(case: Any, rng: random.Random) -> None:
    for values in (case.path_parameters, case.body):
        if isinstance(values, dict):
            values |= {key: REAL[key] for key in values if key in REAL and rng.random() < 0.7}
    if isinstance(case.body, dict) and isinstance(counts := case.body.get("counts"), dict):
        case.body["counts"] = (
            counts if rng.random() < 0.5 else dict(zip(CENTRE_SEATS, counts.values(), strict=False))
        )
    if isinstance(case.body, dict) and "://" in str(case.body.get("source")):
        case.body["source"] = "none"  # A made-up address must not be called.


def _try(operation: Any, client: httpx.Client, examples: int, seed: int) -> Counter[int]:
    statuses: Counter[int] = Counter()
    rng, modes = random.Random(seed), schemathesis.GenerationMode

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=1 if operation.path in SLOW else examples,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.one_of(*(operation.as_strategy(generation_mode=m) for m in modes)))
    def send(case: Any) -> None:
        _make_real(case, rng)
        case.cookies = dict(client.cookies)
        answer = case.call(
            base_url=str(client.base_url), verify=False, proxies={"all": ""}, timeout=60
        )
        assert answer.status_code < 500, (operation.label, case.path_parameters, case.body)
        statuses[answer.status_code] += 1

    send()
    return statuses


def _try_all(client: httpx.Client, examples: int, seed: int, last: bool = False) -> Counter[int]:
    schema = schemathesis.openapi.from_dict(client.get("openapi.json").json())
    operations: list[Any] = [result.ok() for result in schema.get_all_operations()]  # type: ignore[union-attr]
    chosen = (operation for operation in operations if (operation.path in LAST) == last)
    return sum((_try(operation, client, examples, seed) for operation in chosen), Counter())


def _with_a_round(host: Dashboard) -> None:
    host.start_round()
    host.wait_for(lambda state: state["round"]["plays"])
    host.tell("call", player=None)


def fuzz(data: Path, examples: int, seed: int) -> Counter[int]:
    """How many answers had each status. Raises AssertionError at a 5xx."""
    seats = [f"--seat={name}={hour}" for name, hour in CENTRE_SEATS.items()]
    with dashboard("play", "--source", CENTRE_CLIP, "--data", data, "--phones", *seats) as host:
        _with_a_round(host)
        with phone(host.link("players"), "South") as pad:
            statuses = _try_all(pad, examples, seed) + _try_all(host, examples, seed)
        host.tell("source", source="phone")
        with phone(host.link("camera")) as camera:
            statuses += _try_all(camera, examples, seed)
        return statuses + _try_all(host, examples, seed, last=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as data:
        print(dict(sorted(fuzz(Path(data), args.examples, args.seed).items())))


if __name__ == "__main__":
    main()
