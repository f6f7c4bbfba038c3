"""What a verdict rests on: which weights, graph, data, libraries and limits."""

import hashlib
from collections.abc import Iterable
from datetime import datetime, timezone
from platform import python_version

import numpy as np

from ustk.data.samples import Example
from ustk.export.loader import SavedFiles
from ustk.export.tracing import TracedPipeline
from ustk.parity.limits import Limits
from ustk.parity.record import record_of
from ustk.parity.report import Limit, Provenance
from ustk.runtimes.host import version_of
from ustk.tasks.registry import metric_of

LIBRARIES = ("numpy", "onnxruntime", "onnxscript")  # besides those that made the bundle


def label_hash(example: Example) -> bytes:
    """Empty masks have one hash, whatever their size."""
    labels = (np.asarray(label) for label in example.labels if label is not None)
    filled = (label for label in labels if label.ndim < 2 or label.any())
    return hashlib.sha256(b"".join(label.tobytes() for label in filled)).digest()


def example_hash(example: Example) -> bytes:
    return hashlib.sha256(example.frame.tobytes() + label_hash(example)).digest()


def data_sha256(hashes: Iterable[bytes]) -> str:
    """Of frames and labels, whatever their files' names and order."""
    return hashlib.sha256(b"".join(sorted(hashes))).hexdigest()


def graph_sha256(traced: TracedPipeline) -> str:
    """Of the float graphs' operators, wiring, shapes and scalars, and so not of their weights."""
    digest = hashlib.sha256()
    for graph in (stage.fp32.graph for stage in traced.stages):
        for node in graph.node:
            digest.update(node.SerializeToString(deterministic=True))
        for tensor in graph.initializer:
            digest.update(str(tensor.dims).encode() if tensor.dims else tensor.raw_data)
    return digest.hexdigest()


def provenance(saved: SavedFiles, traced: TracedPipeline, limits: Limits, data: str) -> Provenance:
    """A finished bundle knows its graph, which would take seconds to trace again."""
    manifest = saved.manifest
    known = record_of(saved.folder, manifest).get("provenance") or {
        "graph_sha256": graph_sha256(traced),
        "int8_share": round(traced.share([stage.int8_share for stage in manifest.stages]), 4),
    }
    versions = {name: version_of(name) for name in (*manifest.versions, *LIBRARIES)}
    return Provenance(
        date=datetime.now(timezone.utc).date().isoformat(),
        weights_sha256=manifest.weights_sha256,
        graph_sha256=known["graph_sha256"],
        data_sha256=data,
        versions=versions | {"python": python_version()},
        limits={
            name: Limit(limit=limit, default=metric_of(name).limit)
            for name, limit in limits.root.items()
            if "." not in name  # whose default can be in another unit. Its check has both.
        },
        int8_share=known["int8_share"],
    )
