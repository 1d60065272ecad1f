"""Other people's computers, by stand-ins."""

import asyncio
import subprocess
import sys
from types import SimpleNamespace

import ifaddr
import psutil
import pytest
import wakepy
from fastapi import FastAPI

from referee.cli import doctor
from referee.cli.main import app
from referee.cli.play import kept_awake
from referee.web import phone_servers, server
from referee.web.networks import networks
from scripts import environment
from scripts.harness import ROOT
from tests.helpers import referee
from tests.web.sheet_helpers import table

NO_WHEEL = "ERROR: No matching distribution found for onnxruntime>=1.19.2"


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (NO_WHEEL, "onnxruntime has no build for Python"),
        (f"WARNING: Retrying after NewConnectionError\n{NO_WHEEL}", "Check the network"),
        ("OSError: [Errno 28] No space left on device", "The disk is full"),
        ("ERROR: Something else", "Something else"),
    ],
)
def test_a_failed_install_gives_its_cause_and_leaves_nothing(tmp_path, monkeypatch, said, cause):
    def run(command, **_):
        (tmp_path / "venv").mkdir(exist_ok=True)
        return SimpleNamespace(returncode="pip" in command, stdout="", stderr=said)

    monkeypatch.setattr(subprocess, "run", run)
    for name, path in {"FOLDER": "venv", "PYTHON": "venv/python", "INSTALLED": "venv/list"}.items():
        monkeypatch.setattr(environment, name, tmp_path / path)
    with pytest.raises(SystemExit, match=cause):
        environment.prepare()
    assert list(tmp_path.iterdir()) == []


def test_windows_without_its_runtime_is_told_what_to_install(tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed while importing')")
    script = (
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import referee.cli.main as m; m.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "read", "a.jpg"], capture_output=True, text=True, cwd=ROOT
    )
    assert "Visual C++" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_computer_is_kept_awake_or_it_is_said_not_to_be(monkeypatch, caplog):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    with kept_awake():
        assert wakepy.current_mode().active
    assert not caplog.text
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    with kept_awake():
        assert "cannot be kept awake" in caplog.text


def test_pages_are_served_on_a_selector_loop_and_a_macs_run_loop_is_turned(monkeypatch):
    seen, listener = [], server.listen(0)

    def turn():
        seen.append(type(asyncio.get_running_loop()))
        raise KeyboardInterrupt

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(server, "run_loop_turner", lambda: turn)
    with listener, pytest.raises(KeyboardInterrupt):
        server.serve(FastAPI(), listener)
    assert seen == [asyncio.SelectorEventLoop]


def test_on_windows_a_thread_waits_a_whole_millisecond_for_the_interpreter():
    script = (
        "import sys, referee.cli.main as m; sys.platform = 'win32'; "
        "m.app = lambda **_: print(sys.getswitchinterval()); m.main()"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT)
    assert round(float(said) * 1e6) // 1000 == 1


def adapters(monkeypatch, named, down=()):
    states = {name: SimpleNamespace(isup=name not in down) for name in named}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    found = [ifaddr.Adapter(n, n, [ifaddr.IP(address, 24, n)]) for n, address in named.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


def test_the_wifi_comes_first_unless_another_network_is_chosen(monkeypatch):
    adapters(
        monkeypatch,
        {
            "Ethernet 2": "192.168.56.1",
            "utun4": "192.168.9.2",
            "vEthernet (WSL)": "192.168.80.1",
            "Ethernet": "192.168.1.4",
            "Wi-Fi": "10.0.0.7",
        },
    )
    assert [one.name for one in networks()[:2]] == ["Wi-Fi", "Ethernet"]
    assert networks("UTUN")[0].address == networks("192.168.9.2")[0].address == "192.168.9.2"


def test_an_adapter_that_is_down_is_not_offered(monkeypatch):
    adapters(monkeypatch, {"Wi-Fi": "10.0.0.7", "Ethernet": "192.168.1.4"}, down=["Wi-Fi"])
    assert [one.address for one in networks()] == ["192.168.1.4"]


def test_the_code_follows_a_change_of_network(monkeypatch):
    monkeypatch.setattr(phone_servers, "NETWORKS_EVERY_S", 0)
    with table() as host:
        host.tell("phones", on=True)
        for address in ("192.168.1.4", "10.0.0.7"):
            adapters(monkeypatch, {"Wi-Fi": address})
            assert f"//{address}:" in host.state["phones"]["players"][0]["link"]


def test_a_network_that_is_not_there_is_named():
    assert "on no network called 'Nowhere'" in referee("play", "--network=Nowhere").stderr


def test_the_doctor_reports_each_part(monkeypatch, capsys):
    monkeypatch.setattr(doctor, "FILM_NS", 3 * 10**9)
    with pytest.raises(SystemExit) as end:
        app(["doctor"])
    said = capsys.readouterr().out
    assert end.value.code == 0
    for line in ("reader: loads", "Cameras", "times its own speed", "Network", "GB free"):
        assert line in said
