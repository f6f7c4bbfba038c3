"""Built-in models through the default gate: int8 on ONNX and OpenVINO, `auto` on the other two.

On phantoms, unless data is named: python benchmarks/gates.py [MODEL...] [--data=D]
"""

import sys
from tempfile import TemporaryDirectory

from commands import ustk

from ustk.models.config import builtin_models

JOBS = (
    ("--target=onnx", "--target=openvino", "--precision=int8"),
    ("--target=tensorrt", "--target=coreml"),
)
UNLISTED = ("originals", "non_finite")


def main(models: list[str], options: list[str]) -> None:
    passed = True
    with TemporaryDirectory() as folder:
        for model in models or builtin_models():
            words = ("export", model, *options, "-o", folder)
            for report in (r for job in JOBS for r in ustk(*words, *job)):
                checks = (
                    c
                    for c in report["checks"]
                    if not c["name"].startswith(UNLISTED) or not c["passed"]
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
    options = [word for word in sys.argv[1:] if word.startswith("--")]
    main([word for word in sys.argv[1:] if word not in options], options)
