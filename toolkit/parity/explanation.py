"""What `explain` finds. Ratios are in decibels: 20 dB is a tenth of the signal, 40 a hundredth."""

from ustk.runtimes.manifest import Evidence, Precision, Record

TAIL = "(outputs)"  # whatever follows a stage's last layers
COMPRESSED = "(compression)"


class LayerFinding(Record):
    layer: str
    op: str
    snr_db: float | None  # against PyTorch, from the stage's reference inputs
    own_snr_db: float | None  # of this layer alone, and the steps since those before it
    ms: float | None
    arithmetic: str | None  # of the kernel that really ran
    in_float: bool  # in an int8 stage, by plan or not
    fell_back: bool  # stored as int8, and run in float all the same


class StageFinding(Record):
    stage: str
    file: str
    precision: Precision
    snr_db: float | None  # as the bundle runs, from the frame
    own_snr_db: float | None  # from the reference's inputs
    ms: float | None
    fp16_overflow: list[str]  # where a weight or a value passes fp16's largest
    layers: list[LayerFinding]  # of a compressed stage, against its own float graph
    compression_snr_db: float | None = None  # of that graph, from the reference's inputs


class Culprit(Record):
    stage: str
    layer: str
    cause: str
    own_snr_db: float | None


class Explanation(Record):
    bundle: str
    model: str
    target: str
    precision: Precision
    evidence: Evidence  # of the stages' figures. Those of layers always come from an opened graph.
    frames: int
    changed_files: list[str]
    worst: Culprit
    stages: list[StageFinding]
    note: str = ""
