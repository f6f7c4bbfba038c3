"""`--on`, against an sshd that each test starts on loopback."""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import programs
import psutil
import pytest
from conftest import pythons_self_test, reseal, run_ustk, ustk_json

from ustk.runtimes.manifest import NOTICE, PATIENT_DATA, read_manifest

RUNNERS = {
    "python": Path(sys.executable).with_name("ustk"),
    "c++": programs.BUILDS / "release/ustk-device",
}
ON = "--on", "ssh://probe"


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not (found := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


class Device:
    """It has a home, a folder of programs and one for temporary files, which all start empty."""

    def __init__(self, root):
        self.root, self.home, self.bin, self.tmp = (root / n for n in ("", "home", "bin", "tmp"))
        for folder in (self.home, self.bin, self.tmp, root / "client"):
            folder.mkdir(parents=True)
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", root / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (root / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {root}/host\nPidFile none\n"
            f"AuthorizedKeysFile {root}/user.pub\nStrictModes no\nPasswordAuthentication no\n"
            f"SetEnv HOME={self.home} TMPDIR={self.tmp} PATH={self.bin}:/usr/bin:/bin\n"
        )
        (root / "known").write_text(f"probe {(root / 'host.pub').read_text()}")
        (root / "config").write_text(
            f"HostName 127.0.0.1\nPort {self.port}\nIdentityFile {root}/user\nBatchMode yes\n"
            f"IdentitiesOnly yes\nHostKeyAlias probe\nUserKnownHostsFile {root}/known\n"
        )
        script(root / "client/ssh", f'exec {shutil.which("ssh")} -F {root}/config "$@"')
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        command = ["/usr/sbin/sshd", "-D", "-f", root / "sshd_config", "-E", root / "log"]
        self.server = psutil.Popen(command)
        wait_until(self.server.net_connections)

    def stop(self):
        if self.server.poll() is None:
            self.server.terminate()
            self.server.wait()

    def install(self, runner):
        (self.bin / RUNNERS[runner].name).symlink_to(RUNNERS[runner])

    def is_clean(self):
        return not [*self.tmp.iterdir(), *self.home.iterdir()]

    def timing(self):
        """The runner that is timing a copy of a bundle, and its children, once it has any."""
        for process in psutil.process_iter(["cmdline"]):
            words = process.info["cmdline"] or [""]
            if "bench" in words and words[-1].startswith(str(self.tmp)):
                with suppress(psutil.NoSuchProcess):
                    if children := process.children():
                        return [process, *children]
        return []

    def drop_connections(self):
        for session in self.server.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if session.name().startswith("sshd"):
                    session.kill()


@pytest.fixture
def device(tmp_path, monkeypatch):
    made = Device(tmp_path / "device")
    monkeypatch.setenv("PATH", f"{made.root / 'client'}:{os.environ['PATH']}")
    yield made
    made.stop()


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_report_shows_the_results_as_that_devices(runner, device, export_toy, tmp_path):
    device.install(runner)
    # Its compiled stages would be cached, and its name would run in a shell.
    bundle = Path(export_toy("openvino").bundle).rename(tmp_path / "-a b'; $(touch x) é")
    [timing] = ustk_json("bench", bundle, *ON, "--duration", 0.2, "--threads", 1)
    assert (timing["runner"], timing["host"], timing["bundle"]) == (runner, "probe", str(bundle))
    assert (timing["threads"], len(timing["windows"])) == (1, 10)
    tested, here = ustk_json("verify", bundle, *ON), pythons_self_test(bundle)
    assert tested == here | {"host": "probe"}
    assert "verified on probe: " in run_ustk("verify", bundle, *ON).stdout
    assert "on probe: " in run_ustk("bench", bundle, *ON, "--frames", 3).stdout
    assert device.is_clean()

    (results := tmp_path / "probe.json").write_text(json.dumps([timing, tested]))
    run_ustk("report", results, bundle, "-o", page := tmp_path / "page.html")
    assert page.read_text().count(f"probe: {timing['device']}") == 3
    assert "latency changed by" in page.read_text()


def test_wrong_answers_and_refusals_keep_their_exit_codes(device, toy_bundle):
    device.install("c++")
    sly = f"x'; touch {device.home}/a; '$(touch {device.home}/b)\n`id`"
    refusal = run_ustk("bench", toy_bundle, *ON, "--device", sly, code=3).stderr
    assert "on probe: ONNX Runtime has no device" in refusal and "`id`" in refusal
    run_ustk("bench", toy_bundle, *ON, "--runner", sly, code=3)
    np.save(path := toy_bundle / "golden/shipped-head.npy", 2 * np.load(path))
    assert "has changed since export" in run_ustk("verify", toy_bundle, *ON, code=1).stderr
    reseal(toy_bundle)
    assert ustk_json("verify", toy_bundle, *ON, code=1)["passed"] is False
    assert device.is_clean()


def test_it_sends_only_what_the_manifest_lists(device, toy_bundle, tmp_path):
    (toy_bundle / "golden/patient.png").write_bytes(b"a scan")
    listing = tmp_path / "listing"
    spy = f'for last; do :; done; find "$last" -type f -printf "%P\\n" > {listing}; echo Welcome'
    runner = script(tmp_path / "my runner", f'{spy}; exec {RUNNERS["c++"]} "$@"')
    assert ustk_json("verify", toy_bundle, *ON, "--runner", runner)["passed"]
    assert set(listing.read_text().split()) == {"manifest.json", *read_manifest(toy_bundle).files}
    listing.unlink()
    reseal(toy_bundle, notice=NOTICE + PATIENT_DATA)
    assert "patient data" in run_ustk("verify", toy_bundle, *ON, "--runner", runner, code=2).stderr
    assert not listing.exists()


def test_only_a_whole_answer_about_this_bundle_passes(device, toy_bundle):
    good = ustk_json("verify", toy_bundle)
    for answer, ending, code in (
        (good, "exit 0", 0),
        (good, "kill -SEGV $$", 3),
        (good | {"fingerprint": "other"}, "exit 0", 3),
        (good | {"checks": []}, "exit 0", 2),
        ("verified", "exit 0", 2),
    ):
        script(device.bin / "ustk", f"printf %s {shlex.quote(json.dumps(answer))}; {ending}")
        run_ustk("verify", toy_bundle, *ON, code=code)
    script(device.bin / "ustk", "exit 0")
    assert "gave no result" in run_ustk("verify", toy_bundle, *ON, code=3).stderr


def test_a_missing_runner_folder_or_server_exits_3_with_its_cause(device, toy_bundle, monkeypatch):
    def cause():
        return run_ustk("bench", toy_bundle, *ON, code=3).stderr

    assert "probe has no ustk or ustk-device" in cause()
    (own := device.home / ".local/bin").mkdir(parents=True)
    (own / "ustk-device").symlink_to(RUNNERS["c++"])
    run_ustk(
        "verify", toy_bundle, "--on", f"SSH://{psutil.Process().username()}@probe:{device.port}/"
    )
    device.tmp.rmdir()
    assert "could not be copied to probe" in cause()
    device.stop()
    assert "Connection refused" in cause()
    monkeypatch.setenv("PATH", str(device.bin))
    assert "needs the ssh program" in cause()


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_dropped_connection_exits_3_and_leaves_nothing_behind(runner, device, toy_bundle):
    device.install(runner)
    command = [RUNNERS["python"], "bench", toy_bundle, *ON, "--duration=2m", "--threads=1"]
    with ThreadPoolExecutor() as thread:
        ending = thread.submit(subprocess.run, command, capture_output=True, text=True)
        started = wait_until(device.timing)
        device.drop_connections()
        done = ending.result()
    assert (done.returncode, done.stdout) == (3, "")
    assert "the connection to probe failed or was lost" in done.stderr
    wait_until(device.is_clean)
    wait_until(lambda: not any(map(is_alive, started)))
