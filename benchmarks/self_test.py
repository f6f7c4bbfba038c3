"""How often `ustk verify` notices one zeroed filter, with the hashes out of the way.

Give it ONNX bundles: python benchmarks/self_test.py bundles/lesion-onnx-*/
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnx.numpy_helper import from_array, to_array

from ustk import Bundle
from ustk.runtimes.manifest import hash_files, read_manifest
from ustk.runtimes.selftest import verify

FILTERS_PER_LAYER = 4


def main(source: Path) -> None:
    manifest, rng, caught = read_manifest(source), np.random.default_rng(0), []
    file = manifest.stages[0].file
    model = onnx.load(source / file)
    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(source, Path(scratch, "bundle")))
        for tensor in model.graph.initializer:
            if len(tensor.dims) != 4:
                continue
            whole = to_array(tensor)
            for index in rng.choice(len(whole), FILTERS_PER_LAYER, replace=False):
                damaged = whole.copy()
                damaged[index] = 0
                tensor.CopyFrom(from_array(damaged, tensor.name))
                onnx.save(model, folder / file)
                bundle = Bundle(folder, manifest.model_copy(update={"files": hash_files(folder)}))
                caught.append(not all(check.passed for check in verify(bundle)))
            tensor.CopyFrom(from_array(whole, tensor.name))
    print(f"{source.name}: caught {sum(caught)} of {len(caught)} zeroed filters")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        main(Path(argument))
