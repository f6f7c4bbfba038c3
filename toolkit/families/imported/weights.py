"""Finding a module's weights in a checkpoint, however its training script wrapped them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor, nn

from ustk.models.checkpoints import State
from ustk.progress import printable, status
from ustk.runtimes.errors import BadInput

# Where a checkpoint holds several fitting sets, such as a moving average's, these come first.
USUAL = ("state_dict", "model_state_dict", "model", "net", "network")
WRAPPERS = re.compile(r"(^|(?<=\.))(module|_orig_mod)\.")  # of DataParallel and torch.compile
DEEPEST = 3
MOST_NAMED = 3


class Place(NamedTuple):
    """Where a module's tensors lie in a checkpoint."""

    keys: tuple[str, ...]
    prefix: str  # that the file's names have, as Lightning's do
    lacking: str  # that only the module's have

    @property
    def path(self) -> list[str]:
        return [*self.keys, *self.prefix.split(".")[:-1]]


def _states(saved: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], State]]:
    if isinstance(saved, Mapping) and len(keys) < DEEPEST:
        tensors = {k: v for k, v in saved.items() if isinstance(k, str) and isinstance(v, Tensor)}
        if tensors:
            yield keys, {WRAPPERS.sub("", name): tensor for name, tensor in tensors.items()}
        for key, value in saved.items():
            yield from _states(value, (*keys, str(key)))


def _prefixes(longer: Any, shorter: Any) -> Counter[str]:
    """How many names of `longer` each prefix turns into one of `shorter`."""
    cuts = ((name, dot.end()) for name in longer for dot in re.finditer(r"^|\.", name))
    return Counter(name[:cut] for name, cut in cuts if name[cut:] in shorter)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _place(states: dict[tuple[str, ...], State], own: Mapping[str, str], path: Path) -> Place:
    found = Counter[Place]()
    for keys, state in states.items():
        found.update({Place(keys, p, ""): n for p, n in _prefixes(state, own).items()})
        found.update({Place(keys, "", p): n for p, n in _prefixes(own, state).items() if p})
    if not found:
        names = [*max(states.values(), key=len)]
        raise BadInput(f"{path} holds {_some(names)}, and the module has {_some([*own])}")
    most = max(found.values())
    best = [place for place, count in found.items() if count == most]
    usual = [place for place in best if set(place.path) <= set(USUAL)] or best
    if len({tuple(place.path) for place in usual}) > 1:
        places = " and ".join(".".join(place.path) or "its top" for place in usual)
        raise BadInput(f"{path} holds fitting weights in {places}. Save one set by itself.")
    if len(best) > 1:
        status.print(
            printable(f"{path}: taking the weights in {'.'.join(usual[0].path) or 'its top'}")
        )
    return usual[0]


def load_weights(module: nn.Module, saved: Any, path: Path) -> None:
    """Every tensor of the module must come from the file, and none of its set be left over."""
    held = {
        name: t for name, t in module.state_dict(keep_vars=True).items() if isinstance(t, Tensor)
    }
    own = {WRAPPERS.sub("", name): name for name in held}
    if not (states := dict(_states(saved))):
        raise BadInput(f"{path} holds no state dict. Save the module's with torch.save.")
    place = _place(states, own, path)
    given, others = {}, []
    for name, tensor in states[place.keys].items():
        if name.startswith(place.prefix):
            short = place.lacking + name.removeprefix(place.prefix)
            given[own.get(short, short)] = tensor
        else:
            others.append(name)

    for name in filter(held.__contains__, given):
        if not nn.parameter.is_lazy(held[name]) and given[name].shape != held[name].shape:
            shapes = f"{list(given[name].shape)}, where the module has {list(held[name].shape)}"
            raise BadInput(f"{path}: {name} has the shape {shapes}")
    try:
        missing, unused = module.load_state_dict(given, strict=False)
    except RuntimeError as error:
        raise BadInput(f"{path} does not fit the module: {error!s:.300}") from None
    loaded = {id(held[name]) for name in held.keys() - set(missing)}
    # safetensors keeps only one name of a shared tensor.
    missing = [name for name in missing if name in held and id(held[name]) not in loaded]
    if missing or unused:
        faults = [f"lacks {_some(missing)}"] if missing else []
        faults += [f"holds {_some(unused)}, for which the module has no place"] if unused else []
        raise BadInput(f"{path} {', and '.join(faults)}. Does the factory build that network?")
    if others:
        status.print(printable(f"{path}: leaving out {_some(others)}, outside {place.prefix[:-1]}"))
