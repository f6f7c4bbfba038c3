"""`verify` and `bench` on another machine, through the user's own ssh."""

import json
import re
import shlex
import shutil
import subprocess
import tarfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from ustk.runtimes.bundle import passed_manifest
from ustk.runtimes.errors import BadInput, Unavailable, UstkError, of_exit_code
from ustk.runtimes.manifest import MANIFEST, Manifest, check_files
from ustk.runtimes.results import MAX_RESULT_BYTES, OfBundle, Timing, Verdict, parsed

# No character that ssh, or a ProxyCommand's shell, could take for more than a name.
ADDRESS = re.compile(
    r"ssh://(?:(?P<user>\w[\w.@-]*)@)?(?P<host>\w[\w.-]*|\[[\da-f:.]+\])(?::(?P<port>\d{1,5}))?/?",
    re.ASCII | re.IGNORECASE,
)
RUNNERS = ("ustk", "ustk-device")
# So that a link which goes silent is an error within a minute, and not a wait without end.
SSH_OPTIONS = ("ConnectTimeout=20", "ServerAliveInterval=10", "ServerAliveCountMax=3")
NO_RUNNER, NOT_COPIED, SSH_FAILED = 124, 125, 255
MARK = "--- ustk ---"  # whatever a login script prints comes before it
LONGEST_CAUSE = 2000

# One line, for any login shell. Its standard input is the archive, and then stays open: when that
# ends, the connection is gone, and the runner is stopped. Users' words come only as arguments.
SCRIPT = "; ".join(
    [
        'bytes=$1 first=$2 second=$3; shift 3; PATH="$PATH:$HOME/.local/bin"',
        f'runner=$(command -v -- "$first" || command -v -- "$second") || exit {NO_RUNNER}',
        f"work=$(mktemp -d) || exit {NOT_COPIED}",
        'clean() { rm -rf "$work"; }; trap clean EXIT; trap exit HUP INT PIPE TERM',
        f'head -c "$bytes" | tar -xmf - -C "$work" || exit {NOT_COPIED}',
        f'echo; echo "{MARK}"; export USTK_CACHE="${{USTK_CACHE:-$work}}" TMPDIR="$work"',
        'exec 3<&0; "$runner" "$@" "$work/bundle" & job=$! ',
        '{ read -r _ <&3; pkill -P "$job"; kill "$job"; } >/dev/null 2>&1 & watch=$! ',
        'wait "$job"; code=$?; kill "$watch" 2>/dev/null; exit "$code"',
    ]
)


def _pack(folder: Path, manifest: Manifest, archive: IO[bytes]) -> int:
    """Only what the manifest lists, and nothing that a user has put beside it. Returns its size."""
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name in (MANIFEST, *manifest.files):
            entry = tarfile.TarInfo(f"bundle/{name}")
            entry.size = (folder / name).stat().st_size
            with (folder / name).open("rb") as file:
                tar.addfile(entry, file)
    return archive.tell()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_RESULT_BYTES).decode(errors="replace")


class Remote:
    def __init__(self, address: str, runner: str | None = None) -> None:
        if not (parts := ADDRESS.fullmatch(address.strip())):
            raise BadInput("--on takes ssh://HOST, or ssh://USER@HOST:PORT")
        self._login = [
            f"-{flag}{parts[key]}" for flag, key in (("l", "user"), ("p", "port")) if parts[key]
        ]
        self._login += ["--", parts["host"].strip("[]")]
        self.host = parts["host"] + (f":{parts['port']}" if parts["port"] else "")
        # A session starts in the home folder.
        self._runners = [re.sub("^~/", "./", runner)] if runner else RUNNERS

    def verify(self, folder: Path, **options: object) -> dict[str, Any]:
        return self._result("verify", Verdict, folder, options)

    def bench(self, folder: Path, **options: object) -> dict[str, Any]:
        return self._result("bench", Timing, folder, options)

    def _result(
        self, command: str, kind: type[OfBundle], folder: Path, options: Mapping[str, object]
    ) -> dict[str, Any]:
        manifest = passed_manifest(folder)
        check_files(manifest, folder)
        if manifest.holds_patient_data:
            raise BadInput(
                f"{folder} holds tokens of single frames, which are patient data, so --on does not "
                f"send it. Copy it yourself, and run ustk {command} there."
            )
        given = {name: value for name, value in options.items() if value}
        words = [
            f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()
        ]
        code, output, errors = self._call(folder, manifest, [command, "--json", *words])
        try:
            result = json.loads(output.partition(MARK)[2].strip().rpartition("\n")[2])
        except ValueError:
            raise self._failure(code, errors) from None
        result = result[0] if isinstance(result, list) and result else result
        answer = parsed(kind, result, f"{self.host}'s answer", command)
        if answer.fingerprint != manifest.fingerprint:
            raise Unavailable(f"{self.host} answered for another bundle than {folder}")
        if code != (0 if result.get("passed", True) else 1):
            raise self._failure(code, errors)
        return result | {"bundle": str(folder), "host": self.host}

    def _call(self, folder: Path, manifest: Manifest, words: list[str]) -> tuple[int, str, str]:
        if not (ssh := shutil.which("ssh")):
            raise Unavailable("--on needs the ssh program, and there is none on the PATH")
        with TemporaryFile() as archive, TemporaryFile() as output, TemporaryFile() as errors:
            size = _pack(folder, manifest, archive)
            archive.seek(0)
            arguments = [str(size), self._runners[0], self._runners[-1], *words]
            remote = shlex.join(["sh", "-c", SCRIPT, "sh", *arguments])
            command = [ssh, "-T", *(f"-o{each}" for each in SSH_OPTIONS), *self._login, remote]
            with subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=output, stderr=errors
            ) as process:
                assert process.stdin
                with suppress(BrokenPipeError):  # its exit code says why
                    shutil.copyfileobj(archive, process.stdin)
                return process.wait(), _text(output), _text(errors)

    def _failure(self, code: int, errors: str) -> UstkError:
        cause = " ".join(errors.split())[-LONGEST_CAUSE:].removeprefix("error: ")
        if code == SSH_FAILED or code < 0:
            return Unavailable(
                f"the connection to {self.host} failed or was lost: {cause or 'ssh gave no cause'}"
            )
        if code == NO_RUNNER:
            return Unavailable(
                f"{self.host} has no {' or '.join(self._runners)}. Install a runner there, or "
                "give its path with --runner."
            )
        if code == NOT_COPIED:
            return Unavailable(f"the bundle could not be copied to {self.host}: {cause}")
        if code in (1, 2, 3):
            return of_exit_code(code, f"on {self.host}: {cause}")
        return Unavailable(f"the runner on {self.host} gave no result (status {code}): {cause}")
