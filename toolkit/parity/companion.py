"""A compressed bundle's float graphs, which lie beside it: only `explain` needs them."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

from ustk.export.pipeline import Pipeline
from ustk.export.tracing import TracedPipeline
from ustk.folders import new_file
from ustk.runtimes.errors import BadInput
from ustk.runtimes.manifest import Manifest, read_manifest


def companion_of(bundle: Path) -> Path:
    return (folder := bundle.resolve()).with_name(f"{folder.name}.float.npz")


def write_companion(traced: TracedPipeline, manifest: Manifest, bundle: Path) -> None:
    """Or delete an earlier export's, where this one is not compressed."""
    if not manifest.compressed:
        companion_of(bundle).unlink(missing_ok=True)
        return
    graphs = {
        f"{manifest.fingerprint}-{index}": np.frombuffer(each.fp32.SerializeToString(), np.uint8)
        for index, each in enumerate(traced.stages)
        if not each.stage.always_fp32
    }
    with new_file(companion_of(bundle)) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **graphs)


def traced_for(reference: Pipeline, bundle: Path) -> TracedPipeline:
    """With the graphs that the bundle was made from, if it is compressed and they are there."""
    original, manifest, path = (
        TracedPipeline(reference),
        read_manifest(bundle),
        companion_of(bundle),
    )
    if not (manifest.compressed and path.is_file()):
        return original
    traced = original.compressed(reference)
    try:
        with np.load(path, allow_pickle=False) as graphs:
            for index, each in enumerate(traced.stages):
                if not each.stage.always_fp32:
                    each.fp32 = onnx.load_from_string(
                        graphs[f"{manifest.fingerprint}-{index}"].tobytes()
                    )
    except KeyError:  # it is another export's
        return original
    except (ValueError, EOFError, BadZipFile, DecodeError):
        raise BadInput(f"{path} is damaged. Copy it again, or delete it.") from None
    return traced
