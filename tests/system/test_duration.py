"""`bench --duration`, in Python and C++, on an imitation of a Jetson's files."""

import json
import subprocess
import sys

import programs
import pytest

FILES = {
    "/sys/devices/system/cpu/cpufreq": {
        "policy0/scaling_cur_freq": "1728000",
        "policy0/scaling_governor": "schedutil",
        "policy4/scaling_cur_freq": "<unknown>",
    },
    "/sys/class": {
        "devfreq/17000000.gpu/cur_freq": "612000000",
        "thermal/thermal_zone0/temp": "51500",
        "thermal/thermal_zone1/temp": "48000",
        "thermal/thermal_zone2/temp": "274000",
    },
    "/sys/firmware": {},
    "/var/lib": {"nvpmodel/status": "pmode:0002 fmode:quiet"},
}
RUNNERS = {
    "python": [sys.executable, "-m", "ustk"],
    "c++": [programs.BUILDS / "release/ustk-device"],
}


@pytest.mark.parametrize("runner", RUNNERS)
def test_it_gives_latency_over_time_with_the_power_mode_and_clocks(runner, toy_bundle, tmp_path):
    jetson = ["bwrap", "--dev-bind", "/", "/"]
    for number, (place, files) in enumerate(FILES.items()):
        (folder := tmp_path / str(number)).mkdir()
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f"{text}\n")
        jetson += ["--bind", folder, place]
    command = [*jetson, *RUNNERS[runner], "bench", toy_bundle, "--threads=1", "--duration"]

    [result] = json.loads(subprocess.check_output([*command, "0.01M", "--json"]))
    windows = result["windows"]
    assert result["duration_s"] >= 0.6
    assert result["frames"] == sum(window["frames"] for window in windows)
    assert [w["start_s"] >= 0.0599 * place for place, w in enumerate(windows)] == [True] * 10
    assert result["slowdown"] == pytest.approx(windows[-1]["p50_ms"] / windows[0]["p50_ms"] - 1)
    assert result["power_mode"] == "nvpmodel pmode:0002, governor schedutil"
    for window in windows:
        assert window["clocks_mhz"] == {"policy0": 1728, "17000000.gpu": 612}
        assert window["temperature_c"] == 51.5
    text = subprocess.check_output([*command, "0.1"], text=True)
    assert "17000000.gpu 612" in text and "power mode: nvpmodel" in text
    for wrong in (["0"], ["nan"], ["2h"], ["5 parsecs"], ["1", "--frames=3"]):
        assert subprocess.run([*command, *wrong], capture_output=True).returncode == 2
