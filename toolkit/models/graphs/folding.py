"""From a traced program to the graph that is stored: constant folding, pruning and the proof."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ustk.models.graphs.probabilities import Producer, ends_in_probabilities
from ustk.models.graphs.pt2 import REMEMBERS, Program, within
from ustk.models.graphs.replay import (
    INPUT,
    ON_NUMBERS,
    SIZE,
    Graph,
    Replay,
    Step,
    Stored,
    Values,
    execute,
    operator_for,
)
from ustk.runtimes.errors import BadInput

CPU = torch.device("cpu")
ROUNDING = 1e-4  # of a tensor's largest value: what another order of summing may change
MOST_TOGETHER = 3  # examples
# Their kernels never check that the first state has the input's batch, and write past its end.
RECURRENT = re.compile("lstm|gru|rnn")

Shape = tuple[int, ...]
Answer = Callable[[Tensor], Mapping[str, Tensor]]  # a model's outputs for one frame


def alike(found: Tensor, wanted: Tensor, share: float = ROUNDING) -> bool:
    most = share * float(wanted.nan_to_num(0, 0, 0).abs().max())
    return found.shape == wanted.shape and found.allclose(wanted, 0, most, equal_nan=True)


def _mutated(step: Step) -> list[str]:
    if step.op in ON_NUMBERS:
        return []
    formal = operator_for(step.op)._schema.arguments
    given = dict(zip((each.name for each in formal), step.args, strict=False)) | step.kwargs
    written = [given.get(each.name) for each in formal if each.is_write]
    return Step(step.op, written, {}, []).reads


class Trace:
    """A program that was run once, which shows what depends on the frame and what does not.

    `examples` are a few unlike inputs. `source` is what the program was traced from, if at hand.
    """

    def __init__(
        self, program: Program, examples: Tensor, name: str, source: Answer | None = None
    ) -> None:
        self.program, self.examples, self.name = program, examples, name
        self.batch = 1 if program.free[0] else program.shape[0]
        self.source = source or self._answer
        self.random: list[Step] = []
        self.values = self._run(examples[:1])
        self._refuse_state()
        self.steps = self._variable_steps()
        self.variable = {INPUT, *(name for step in self.steps for name in step.results)}
        self.outputs = {
            key: value[:1] if self.batch > 1 and value.ndim else value
            for key, name in program.outputs.items()
            if name in self.variable and isinstance(value := self.values[name], Tensor)
        }

    def gives_probabilities(self, output: str) -> bool:
        producers = {n: Producer(s.name, s.reads) for s in self.steps for n in s.results}
        return ends_in_probabilities(self.program.outputs[output], producers)

    def module(self, heads: Mapping[str, Shape]) -> Replay:
        """It returns these outputs, in float32 and these shapes, and computes nothing else."""
        steps, outputs = list(self.steps), []
        for key, shape in heads.items():
            last = self.program.outputs[key]
            changes = (
                ("to.dtype", {"constant": "torch.float32"}, self.outputs[key].dtype != torch.float),
                ("reshape.default", [self.batch, *shape[1:]], self.outputs[key].shape != shape),
            )
            for op, argument, needed in changes:
                if needed:
                    steps.append(
                        Step(f"aten.{op}", [{"value": last}, argument], {}, [f"%{key}{op}"])
                    )
                    [last] = steps[-1].results
            outputs.append(last)
        steps, tensors = self._folded(self._needed(steps, outputs))
        stored = {
            name: Stored(tuple(tensor.shape), str(tensor.dtype), isinstance(tensor, nn.Parameter))
            for name, tensor in tensors.items()
        }
        return self._proven(Graph(steps, outputs, stored, self.batch), tensors, heads)

    @torch.no_grad()
    def _run(self, frame: Tensor) -> Values:
        values: Values = {**self.program.tensors, INPUT: torch.cat([frame] * self.batch)}
        for step in self.program.steps:
            before = torch.get_rng_state()
            try:
                execute(step, values, CPU)
            except Exception as error:  # the file may give an operator any arguments
                raise BadInput(
                    f"{self.name} fails on {list(frame.shape)}{within(step.module)}: {error!s:.300}"
                ) from None
            if not before.equal(torch.get_rng_state()):
                self.random.append(step)
        return values

    def _answer(self, frame: Tensor) -> dict[str, Tensor]:
        values = self._run(frame)
        outputs = {key: values[self.program.outputs[key]] for key in self.outputs}
        return {key: each[:1] if self.batch > 1 else each for key, each in outputs.items()}

    def _cells(self, names: Sequence[str]) -> set[Hashable]:
        """Views share a storage, so that writing to one changes them all."""
        found = ((name, self.values.get(name)) for name in names)
        return {each.untyped_storage() if isinstance(each, Tensor) else n for n, each in found}

    def _refuse_state(self) -> None:
        stored = {tensor.untyped_storage(): name for name, tensor in self.program.tensors.items()}
        for step in self.program.steps:
            for name in (stored[cell] for cell in stored.keys() & self._cells(_mutated(step))):
                raise BadInput(f"{self.name} changes its own tensor {name} as it runs. {REMEMBERS}")

    def _variable_steps(self) -> list[Step]:
        steps = [step for step in self.program.steps if step.op != SIZE]
        reads = [self._cells(step.reads) for step in steps]
        writes = [self._cells([*step.results, *_mutated(step)]) for step in steps]
        cells = self._cells([INPUT, *(name for step in self.random for name in step.results)])
        known = 0
        while len(cells) > known:  # a later write makes the step that made its tensor vary too
            known = len(cells)
            for read, written in zip(reads, writes, strict=True):
                if not cells.isdisjoint(read):
                    cells |= written
        rows = zip(steps, reads, writes, strict=True)
        return [step for step, read, written in rows if not cells.isdisjoint(read | written)]

    def _needed(self, steps: Sequence[Step], outputs: Sequence[str]) -> list[Step]:
        names, cells, kept = set(outputs), self._cells(outputs), []
        for step in reversed(steps):
            if names.intersection(step.results) or cells & self._cells(_mutated(step)):
                if step in self.random:
                    raise BadInput(
                        f"{self.name} draws random numbers with {step.name}{within(step.module)}, "
                        "so no bundle could give its answers. Switch that off in eval mode, and "
                        "call eval() before torch.export."
                    )
                kept.append(step)
                names.update(step.reads)
                cells |= self._cells(step.reads)
        return kept[::-1]

    def _folded(self, steps: Sequence[Step]) -> tuple[list[Step], dict[str, Tensor]]:
        """Each constant that a step reads becomes a stored tensor, or a plain number."""
        own = self.program.tensors
        learnt = {name for name, tensor in own.items() if isinstance(tensor, nn.Parameter)}
        for step in self.program.steps:
            learnt.update(step.results if learnt.intersection(step.reads) else ())
        owners = {name.rsplit(".", n)[0] for name in own for n in range(1, name.count(".") + 1)}
        tensors: dict[str, Tensor] = {}
        titles = {name: name for name in own}

        def stored(argument: Any, module: str) -> Any:
            if isinstance(argument, list):
                return [stored(item, module) for item in argument]
            name = argument.get("value") if isinstance(argument, dict) else None
            if name not in self.values or name in self.variable:
                return argument
            if not isinstance(value := self.values[name], Tensor):
                return value
            if name not in titles:  # such as a normalised weight, which reports should name
                title = f"{module}.weight"
                free = module in owners and title not in titles.values() and title not in owners
                titles[name] = title if free and name in learnt else f"folded_{len(titles)}"
            tensors[titles[name]] = self._finite(titles[name], value, learnt=name in learnt)
            return {"value": titles[name]}

        def folded(step: Step) -> Step:
            kwargs = {key: stored(each, step.module) for key, each in step.kwargs.items()}
            return step._replace(args=stored(step.args, step.module), kwargs=kwargs)

        return [*map(folded, steps)], tensors

    def _finite(self, name: str, tensor: Tensor, *, learnt: bool) -> Tensor:
        if not tensor.is_floating_point():
            return tensor
        if tensor.isnan().any() or (
            learnt and name in self.program.tensors and tensor.isinf().any()
        ):
            raise BadInput(f"{self.name}: {name} holds a NaN or an infinity")
        # An attention mask has infinities on purpose, and in a stored model those mean damage.
        return nn.Parameter(tensor.nan_to_num()) if learnt else tensor.nan_to_num()

    @torch.no_grad()
    def _proven(
        self, graph: Graph, tensors: Mapping[str, Tensor], heads: Mapping[str, Shape]
    ) -> Replay:
        """It must give the source's answers, and runs a batch at once only if it still does."""
        answers = [self.source(frame.clone()) for frame in self.examples.split(1)]

        for key in heads:
            if {answer[key].numel() for answer in answers} != {self.outputs[key].numel()} - {0}:
                raise BadInput(
                    f"{self.name} returns {key} in a shape that depends on the frame, and a "
                    "bundle's shapes are fixed. Return what comes before the selection."
                )
        stretches = not any(RECURRENT.search(step.name) for step in graph.steps)
        if self.batch > 1 and not stretches:
            raise self._needs_its_batch()
        replay = Replay.of(graph._replace(stretches=stretches), tensors)

        def agrees(places: slice) -> bool:
            frames = self.examples[places]
            try:
                found = replay(frames.clone())
                outputs = found if isinstance(found, tuple) else [found]
                return all(
                    alike(rows, answer[key].float().reshape(shape))
                    for (key, shape), output in zip(heads.items(), outputs, strict=True)
                    for rows, answer in zip(output.chunk(len(frames)), answers[places], strict=True)
                )
            except (RuntimeError, ValueError, LookupError):
                return False

        singly = all(agrees(slice(place, place + 1)) for place in range(len(answers)))
        if singly and agrees(slice(MOST_TOGETHER)):
            return replay
        if self.batch > 1:
            raise self._needs_its_batch()
        if not singly:
            raise BadInput(
                f"{self.name} does not answer as its trace does. It keeps something between "
                "calls, draws random numbers, or acts otherwise while it is being exported."
            )
        return Replay.of(graph, tensors)

    def _needs_its_batch(self) -> BadInput:
        return BadInput(f"{self.name} needs its batch of {self.batch}. Export it for one frame.")
