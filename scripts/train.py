#!/usr/bin/env python3
"""Trains one of the models on generated pictures, on a GPU if there is one.

Stop it at any time: the same command goes on from the last checkpoint. See docs/training.md.
"""

from __future__ import annotations

import argparse
import math
import sys
import warnings
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[0] = str(ROOT)

STEPS = {
    "finder": 7000,
    "reader": 9500,
    "motion": 16000,
    "counter": 8500,
    "index-finder": 9000,
    "index-reader": 12000,
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", choices=STEPS)
    add("--numbered", action="store_true", help="the model for numbered cards in colours")
    add("--artwork", type=Path, help="a folder of card designs; without it, drawn decks alone")
    add("--photos", type=Path, help="a folder of pictures with no cards in them, for tables")
    add("--hands", type=Path, help="a folder of photos of hands, on green or on white")
    add("--out", type=Path, help="where the checkpoint and model.onnx go (default: runs/MODEL)")
    add("--start", type=Path, help="an ONNX model to go on from, such as models/reader.onnx")
    add("--steps", type=int, help=f"batches in all (default: {STEPS})")
    add("--minutes", type=float, default=math.inf, help="end by then, however few the steps")
    add("--batch", type=int, help="pictures in a batch; a GPU takes four times the default")
    add("--rate", type=float, default=0.004, help="the highest learning rate")
    add("--decks", type=int, default=200, help="how many decks each worker draws")
    add("--seed", type=int, default=0, help="for the drawn decks, tables and hands")
    add("--reuse", type=int, default=3, help="how often each picture is shown")
    add("--workers", type=int, default=1, help="processes that draw pictures; use many with a GPU")
    add("--threads", type=int, help="PyTorch's threads (default: every core)")
    add("--half", action="store_true", help="16-bit sums: quicker where the hardware has them")
    args = parser.parse_args()
    for folder in (args.artwork, args.photos, args.hands):
        if folder and not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return args


def main() -> None:
    args = parse()
    try:
        import torch
    except ImportError:
        sys.exit('Training needs PyTorch. Install it with: pip install -e ".[train]"')
    import cv2

    from datasets.drawing.assets import Assets
    from scripts.training.counter import CounterTask
    from scripts.training.finder import FinderTask
    from scripts.training.indices import IndexFinderTask, IndexReaderTask
    from scripts.training.loop import Plan, Task, start_from, train
    from scripts.training.motion import MotionTask
    from scripts.training.reader import ReaderTask

    warnings.filterwarnings("ignore", category=torch.jit.TracerWarning)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    if args.threads:
        torch.set_num_threads(args.threads)
    tasks: dict[str, type[Task]] = {
        "finder": FinderTask,
        "reader": ReaderTask,
        "motion": MotionTask,
        "counter": CounterTask,
        "index-finder": IndexFinderTask,
        "index-reader": IndexReaderTask,
    }
    task = ReaderTask(args.numbered) if args.model == "reader" else tasks[args.model]()
    if args.start:
        try:
            start_from(task.net, args.start)
        except (OSError, ValueError) as error:
            sys.exit(str(error))
    task.batch_size = args.batch or task.batch_size
    gather = partial(
        Assets.gather, artwork=args.artwork, photos=args.photos, count=args.decks, hands=args.hands,
        numbered=args.numbered,
    )  # fmt: skip
    name = f"numbered-{args.model}" if args.numbered else args.model
    folder, steps = args.out or ROOT / "runs" / name, args.steps or STEPS[args.model]
    plan = Plan(steps, args.minutes, args.rate, args.reuse, args.workers, args.half, args.seed)
    print(train(task, gather, folder, plan))


if __name__ == "__main__":
    main()
