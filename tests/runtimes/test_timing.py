"""`bench --duration` on a clock of the test's own, and what `--on` refuses before it connects."""

import numpy as np
import pytest
from conftest import run_ustk

from ustk.cli.options import seconds_in
from ustk.runtimes import timing


def test_a_device_that_throttles_halfway_shows_it(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(timing, "perf_counter", lambda: now[0])

    def run(frame):
        now[0] += 1 / 64 if now[0] < 150 else 3 / 128

    times, drift = timing.sustained(run, [np.zeros((1, 1), np.uint8)], 300)
    assert [w["p50_ms"] for w in drift["windows"]] == [15.625] * 5 + [23.4375] * 5
    assert [w["start_s"] for w in drift["windows"]] == [*range(0, 300, 30)]
    assert (drift["slowdown"], drift["duration_s"], len(times)) == (0.5, 300, 16_000)


def test_a_duration_is_read_as_people_type_it():
    typed = ["90", "90s", " 1.5 M", "1.5min", ".025h"]
    assert [seconds_in(text, "--duration", 3600) for text in typed] == [90] * 5


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        *((["--on", address], "ssh://HOST") for address in ("", "probe", "adb://probe", "ssh://")),
        *(
            (["--on", f"ssh://{rest}"], "ssh://HOST")
            for rest in ("-oX=y", "a b", "a`b`", "u:secret@a")
        ),
        (["--runner", "ustk"], "--on"),
        (["--duration", "1,5"], "such as 90"),
        (["--duration", "1", "--throughput"], "cannot go with"),
    ],
)
def test_bad_words_are_refused(words, cause, tmp_path):
    refusal = run_ustk("bench", tmp_path, *words, code=2).stderr
    assert cause in refusal and "secret" not in refusal
