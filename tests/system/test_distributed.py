"""Training in two processes, which `accelerate launch` starts."""

import os
import socket
import subprocess
import sys
from pathlib import Path

from ustk.models.config import read_config

# A tiny network, and a record of what each process drew and ended with.
SCRIPT = """
import os, pathlib, toys, ustk.cli
from ustk.families.segmenter import family
from ustk.training.checkpoint import Checkpoint

rank, batch_loss, save = os.environ["RANK"], family.batch_loss, Checkpoint.save

def recorded(config, model, examples, device, **options):
    with open(f"{os.environ['RECORD']}-{rank}", "a") as file:
        weights = sum(p.sum().item() for p in model.parameters())
        print(weights, *(example.name for example in examples), file=file)
    return batch_loss(config, model, examples, device, **options)

def save_then_die(*state):
    save(*state)
    os._exit(9)

family.EdgeUNet, family.batch_loss = toys.TinySegmenter, recorded
if os.environ["RECORD"] == "killed":
    Checkpoint.save = save_then_die
ustk.cli.main()
"""


def test_two_processes_share_the_work_resume_and_write_one_model(blobs, tmp_path):
    (tmp_path / "train.py").write_text(SCRIPT)

    def launch(record, model, *options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = (
            "-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port"
            f" {port} train.py train segmenter --data {blobs} -o out/{model} --steps 6 --batch 4"
        )
        env = os.environ | {"RECORD": record, "PYTHONPATH": str(Path(__file__).parents[1])}
        return subprocess.run(
            [sys.executable, *command.split(), "--json", *options],
            cwd=tmp_path,
            env=env | {"CUDA_VISIBLE_DEVICES": ""},
            capture_output=True,
            text=True,
            timeout=300,
        )

    whole = launch("whole", "whole")
    assert (whole.returncode, whole.stdout.count('"steps"')) == (0, 1), whole.stderr
    first, second = ((tmp_path / f"whole-{rank}").read_text().splitlines() for rank in (0, 1))
    assert len(first) == 6
    for ours, theirs in zip(first, second, strict=True):
        assert ours.split()[0] == theirs.split()[0]  # the same weights
        assert ours != theirs  # on other frames

    assert launch("killed", "resumed").returncode != 0
    assert launch("resumed", "resumed", "--resume").returncode == 0
    assert (tmp_path / "resumed-1").read_text().splitlines() == second[1:]
    output = tmp_path / "out"
    assert read_config(output / "resumed") == read_config(output / "whole")
    assert {path.stem for path in output.iterdir()} == {"whole", "resumed"}
    assert "--num_processes 2" in (output / "whole/README.md").read_text()
