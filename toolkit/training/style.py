"""Choosing the known device's frames whose tokens a generator keeps."""

from collections import Counter
from collections.abc import Sequence

from ustk.data.dataset import Example, Sample
from ustk.families.trust.pooling import MIN_SUBJECTS
from ustk.runtimes.errors import BadInput

STYLE_FRAMES = {"edge": 16, "paper": 6}


def style_frames(
    samples: Sequence[Sample], count: int | None, size: str
) -> tuple[list[Example], tuple[int, ...]]:
    """Frames from as many subjects as can be, and a number for each one's subject."""
    seen: Counter[str] = Counter()
    turns: list[list[Sample]] = [[] for _ in samples]
    for sample in samples:
        turns[seen[sample.subject]].append(sample)
        seen[sample.subject] += 1
    count = count or STYLE_FRAMES[size]
    spread = turns[0][:: max(len(seen) // count, 1)]
    chosen = [*spread, *(sample for turn in turns[1:] for sample in turn)][:count]

    frames = [sample.load() for sample in chosen]
    # Copies of one picture are one subject, whatever their files are called.
    owners = {example.frame.tobytes(): example.subject for example in frames}
    names = [owners[example.frame.tobytes()] for example in frames]
    if len(set(names)) < MIN_SUBJECTS:
        raise BadInput(
            f"the style frames, such as {samples[0].image}, are from {len(set(names))} subjects. "
            f"A bundle's style tokens must each blend {MIN_SUBJECTS}, so give frames from more."
        )
    return frames, tuple(map(names.index, names))
