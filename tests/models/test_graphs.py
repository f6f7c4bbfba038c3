"""A network as data: that it answers as its source does, and that nothing in a file is run."""

import json
import pickle  # noqa: TID251  (to write files that must be refused)
from collections import namedtuple
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
import torch
from safetensors.torch import load, save
from torch import nn
from torch.nn import functional as F
from torch.nn.utils import parametrizations

from ustk import BadInput
from ustk.models.graphs.folding import Trace
from ustk.models.graphs.pt2 import read_pt2
from ustk.models.graphs.replay import Replay, operator_for
from ustk.models.graphs.tracing import capture, named_tensors, own_copy, trace

pytestmark = pytest.mark.filterwarnings("ignore:.*weight_norm:FutureWarning")
FRAMES = torch.randn(8, 1, 8, 8, generator=torch.Generator().manual_seed(0))
EXAMPLES, OTHERS = FRAMES[:3], FRAMES[3:]
Pair = namedtuple("Pair", "near far")


class Then(nn.Module):
    """A convolution, and then a function of the module and of its result."""

    def __init__(self, function, **parts):
        super().__init__()
        self.conv, self.function = nn.Conv2d(1, 4, 3, padding=1), function
        for name, part in parts.items():
            setattr(self, name, part)

    def forward(self, x):
        return self.function(self, self.conv(x))


def with_class_token(self, y):
    tokens = y.flatten(2).transpose(1, 2)
    return torch.cat([self.token.expand(len(y), -1, -1), tokens], 1).view(len(y), -1)


def written_in_place(self, y):
    out, window = torch.zeros(len(y), 2, 8, 8), torch.zeros(8, 8)
    window[2:6] = 1
    out[:, 0] = y[:, 1] * window
    out[:, 1].add_(y[:, 2].relu_())
    return out


def frozen(self, y):
    with torch.no_grad(), torch.autocast("cpu", enabled=False):
        return y.detach().tanh()


def attended(self, y):
    tokens = y.flatten(2).permute(2, 0, 1)
    return self.attention(tokens, tokens, tokens, attn_mask=self.mask)[0].transpose(0, 1)


def normalised():
    older = nn.utils.weight_norm(nn.Conv2d(1, 2, 1)), nn.utils.spectral_norm(nn.Conv2d(2, 2, 1))
    tracked = nn.InstanceNorm2d(2, track_running_stats=True)
    tracked.running_mean.fill_(0.5)
    return nn.Sequential(*older, parametrizations.weight_norm(nn.Conv2d(2, 2, 1)), tracked)


AS_WRITTEN = {
    "class token": lambda: Then(with_class_token, token=nn.Parameter(torch.randn(1, 1, 4))),
    "in place": lambda: Then(written_in_place),
    "no_grad": lambda: Then(frozen),
    "batch inside": lambda: Then(
        attended,
        attention=nn.MultiheadAttention(4, 2),
        mask=nn.Buffer(torch.full((64, 64), -torch.inf).triu(1)),
    ),
    "whole frame": lambda: Then(lambda _, y: (y - y[y > 0].mean()) / y.max().item()),
    "recurrent": lambda: Then(
        lambda s, y: s.lstm(y[:, 0])[0], lstm=nn.LSTM(8, 8, batch_first=True)
    ),
    "normalised": normalised,
    "wrapped": lambda: nn.DataParallel(nn.Conv2d(1, 2, 3)),
}


@pytest.mark.parametrize("name", AS_WRITTEN)
def test_a_stored_graph_answers_any_batch_as_its_source_answers_each_frame(name):
    torch.manual_seed(0)
    source = AS_WRITTEN[name]().eval()
    loaded = Replay()
    loaded.load_state_dict(load(save(capture(source, EXAMPLES, name).state_dict())))
    frames = OTHERS.clone().requires_grad_()
    found = deepcopy(loaded).to(memory_format=torch.channels_last)(frames)
    wanted = torch.cat([source(frame) for frame in OTHERS.split(1)])
    torch.testing.assert_close(found, wanted, rtol=1e-4, atol=1e-5)
    assert torch.autograd.grad(found.square().sum(), frames)[0].any()
    assert loaded._graph.stretches == (name not in ("batch inside", "whole frame", "recurrent"))


def test_constants_are_folded_into_parameters_that_export_again():
    replay = capture(normalised(), EXAMPLES, "x")
    assert {"0.weight", "1.weight", "2.weight"} <= dict(replay.named_parameters()).keys()
    nodes = torch.export.export(replay, (OTHERS,)).graph.nodes
    ops = [str(node.target) for node in nodes if node.op == "call_function"]
    assert ops == [*["aten.conv2d.default"] * 3, "aten.batch_norm.default"]


def test_only_the_chosen_output_is_computed():
    module = Then(lambda s, y: {"out": y.sigmoid()[:, 1:], "aux": s.aux(y)}, aux=nn.Linear(8, 2))
    traced = trace(own_copy(module), EXAMPLES, "x")
    assert [traced.gives_probabilities(key) for key in traced.outputs] == [True, False]
    assert [*dict(traced.module({"out": (1, 3, 8, 8)}).named_children())] == ["conv"]


def smoothing(self, y):
    self.last.copy_(0.5 * self.last + y)
    return self.last + 0


def remembering(self, y):
    self.seen.append(y)
    return y * len(self.seen)


@pytest.mark.parametrize(
    ("inner", "cause"),
    [
        (
            Then(lambda _, y: y if y.max() > 0 else -y),
            r"in 0 \(Then\), at test_graphs.py:\d+: it d",
        ),
        (Then(lambda _, y: torch.from_numpy(y.numpy())), "leaves PyTorch for NumPy"),
        (Then(lambda _, y: F.dropout(y, 0.2)), "random numbers with dropout, in its module 0"),
        (Then(smoothing, last=nn.Buffer(torch.zeros(1, 4, 8, 8))), "own tensor 0.last"),
        (Then(lambda _, y: y[y > 0]), "in a shape that depends on the frame"),
        (Then(remembering, seen=[]), "does not answer as its trace does"),
        (Then(lambda _, y: y + torch.compiler.is_exporting()), "does not answer as its trace"),
    ],
)
def test_what_cannot_be_stored_is_named(inner, cause, capfd):
    with pytest.raises(BadInput, match=cause):
        capture(nn.Sequential(inner), EXAMPLES, "x")
    assert capfd.readouterr() == ("", "")


def test_torchscript_is_named():
    with pytest.warns(), pytest.raises(BadInput, match="it is TorchScript"):
        capture(torch.jit.script(nn.Conv2d(1, 1, 1)), EXAMPLES, "x")


def saved(module, example, **options):
    file = BytesIO()
    torch.export.save(torch.export.export(module.eval(), (example,), **options), file)
    return file


def from_file(file):
    traced = Trace(read_pt2(file, "x.pt2"), EXAMPLES, "x.pt2")
    return traced.outputs, traced.module({k: v.shape for k, v in traced.outputs.items()})


@pytest.mark.parametrize("sides", [None, ({0: torch.export.Dim.AUTO},)], ids=["fixed", "free"])
def test_a_pt2_file_of_any_batch_reads_one_frame(sides):
    def outputs(self, y):
        either = torch.cond(self.conv.bias.sum() > 0, torch.sin, torch.cos, (y,))
        return {"first": either.reshape(y.shape[0], -1), "rest": (y.mean(1), None)}

    source = Then(outputs)
    names, replay = from_file(saved(source, OTHERS[:4], dynamic_shapes=sides))
    with torch.no_grad():
        y = source.conv(OTHERS[:1])
    wanted = (y.sin() if source.conv.bias.sum() > 0 else y.cos()).flatten(1), y.mean(1)
    assert [*names] == ["first", "rest_0"]
    torch.testing.assert_close(replay(OTHERS[:1]), wanted)


def test_outputs_are_named_by_their_keys():
    nest = {"a b": FRAMES, "pair": Pair(FRAMES, None), "list": [1, FRAMES]}
    assert [*named_tensors(nest)] == ["a_b", "pair_near", "list_1"]
    assert [*named_tensors((FRAMES, FRAMES))] == ["output_0", "output_1"]


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.fixture(scope="module")
def members():
    module = nn.Sequential(nn.Conv2d(1, 2, 1), nn.ReLU())
    with ZipFile(saved(module, OTHERS, dynamic_shapes=({0: torch.export.Dim.AUTO},))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file


def test_a_pt2_file_that_needs_pickled_code_is_refused_before_it_runs(members, tmp_path):
    torch.save(Touches(tmp_path / "touched"), code := BytesIO())
    config = "archive/data/weights/model_weights_config.json"
    pickled = members[config].replace(b'"use_pickle": false', b'"use_pickle": true')
    for changes in (
        {"archive/data/sample_inputs/model.pt": code.getvalue()},
        {"archive/data/sample_inputs/model.pt": pickle.dumps(Touches(tmp_path / "touched"), 2)},
        {"archive/data/weights/model.pt": code.getvalue()},
        {config: pickled, "archive/data/weights/weight_0": code.getvalue()},
    ):
        with pytest.raises(BadInput, match=r"x.pt2 needs (the )?pickled code"):
            from_file(zipped(members | changes))
    assert not any(tmp_path.iterdir())


def test_no_string_of_a_pt2_file_is_evaluated(members, tmp_path):
    code = f"__import__('pathlib').Path({str(tmp_path / 'touched')!r}).touch()"
    text = members["archive/models/model.json"].decode()
    assert "Symbol(" in text
    document = json.loads(text.replace("Symbol(", f"{code} or Symbol(")) | {"guards_code": [code]}
    from_file(zipped(members | {"archive/models/model.json": json.dumps(document)}))
    assert not any(tmp_path.iterdir())
    calling = text.replace("torch.ops.aten.relu.default", "torch.os.getcwd")
    with pytest.raises(BadInput, match="getcwd is not one of PyTorch's tensor operators"):
        from_file(zipped(members | {"archive/models/model.json": calling}))
    with pytest.raises(BadInput, match="is damaged"):
        from_file(zipped(members | {"archive/models/model.json": text[:200]}))


@pytest.mark.parametrize(
    "op",
    [
        *(
            "aten.save.default",
            "aten.from_file.default",
            "aten._print.default",
            "aten.set_.default",
        ),
        *("aten.relu.__class__", "aten.__class__.default", "prim.Print.default", "builtins.eval"),
        *("_operator.attrgetter", "torch.load"),
    ],
)
def test_a_stored_graph_runs_only_tensor_operators(op):
    graph = [[["aten.relu.default", [{"value": "%input"}], {}, ["%0"]]], ["%0"], {}]
    assert operator_for("aten.relu.default")
    text = json.dumps(graph).replace("aten.relu.default", op)
    with pytest.raises(RuntimeError, match="is never run"):
        Replay().load_state_dict({"_extra_state": torch.tensor([*text.encode()]).byte()})
