"""`referee cameras`."""

from __future__ import annotations

import json
from dataclasses import asdict

from referee.capture.devices import list_devices


def list_cameras(as_json: bool) -> None:
    devices = list_devices()
    if as_json:
        return print(json.dumps({"cameras": [asdict(device) for device in devices]}))
    if not devices:
        print("No camera was found. Plug one in and allow access, or use --source phone.")
    for number, device in enumerate(devices):
        print(f"{number}  {device.name}")
        for mode in sorted(device.modes, key=lambda mode: mode.merit, reverse=True):
            print(f"     {mode}{'  (used)' * (mode == device.best)}")
    return None
