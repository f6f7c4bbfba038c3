"""What a set of samples holds, once its near-copies count as one."""

import re
from collections.abc import Sequence

from ustk.data.copies import joined_subjects, originals, signature
from ustk.data.samples import Sample
from ustk.data.variants import frame_hash
from ustk.parity.provenance import data_sha256, example_hash

SYNTHETIC = re.compile(r"[a-z-]+-\d+-\d{4,}")  # a subject, as `ustk data synth` names it


class Census:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples = samples
        examples = (sample.load() for sample in samples)
        read = [(signature(e.frame), frame_hash(e.frame), example_hash(e)) for e in examples]
        self.signatures, self.hashes, labelled = zip(*read, strict=True)
        self.sha256 = data_sha256(labelled)
        self.copies = [first != place for place, first in enumerate(originals(self.signatures))]
        self.subjects = joined_subjects([sample.subject for sample in samples], self.signatures)

    @property
    def originals(self) -> int:
        return self.copies.count(False)

    @property
    def synthetic(self) -> bool:
        return all(
            sample.row and "style" in sample.row.cells and SYNTHETIC.fullmatch(sample.subject)
            for sample in self.samples
        )
