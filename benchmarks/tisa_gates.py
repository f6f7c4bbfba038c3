"""The carotid and spine detectors and the three aligners through the default gate, on phantoms.

int8 on ONNX and OpenVINO, and `auto` on the other two: python benchmarks/tisa_gates.py [MODEL...]
"""

import sys
from tempfile import TemporaryDirectory

from commands import ustk

MODELS = ("carotid", "spine", "tisa-lesion", "tisa-carotid", "tisa-spine")
JOBS = (
    ("--target=onnx", "--target=openvino", "--precision=int8"),
    ("--target=tensorrt", "--target=coreml"),
)
UNLISTED = ("originals", "non_finite")


def main(models: list[str]) -> None:
    passed = True
    with TemporaryDirectory() as folder:
        for model in models or MODELS:
            for report in (r for job in JOBS for r in ustk("export", model, *job, "-o", folder)):
                checks = (
                    c for c in report["checks"] if c["name"] not in UNLISTED or not c["passed"]
                )
                print(
                    "{model} {target} {precision} ({evidence})".format(**report),
                    "pass:" if report["passed"] else "FAIL:",
                    ", ".join(f"{c['name']} {c['value'] and round(c['value'], 4)}" for c in checks),
                    flush=True,
                )
                passed &= report["passed"]
    sys.exit(not passed)


if __name__ == "__main__":
    main(sys.argv[1:])
