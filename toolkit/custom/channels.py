"""Whether a user's network reads colour."""

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves

from ustk.runtimes.errors import BadInput


def takes_colour(
    name: str, network: nn.Module, size: tuple[int, int], means: int, asked: bool | None
) -> bool:
    """`network` runs on a grey frame of 0 to 255, and returns tensors."""
    if asked is False:
        return False
    found = means == 3 or (means == 1 and _broadcasts(network, size))
    if asked and not found:
        raise BadInput(f"{name} does not read red, green and blue, so it cannot take colour")
    return found


@torch.no_grad()
def _broadcasts(network: nn.Module, size: tuple[int, int]) -> bool:
    """A colour network that normalises for itself takes one channel without complaint.

    It shows in that three equal channels are to it what one is, and that several of them count.
    """
    grey = 255 * torch.rand(1, 1, *size[::-1], generator=torch.Generator().manual_seed(0))

    def answer(frame: Tensor) -> Tensor:
        return torch.cat([each.flatten() for each in tree_leaves(network(frame))])

    def lit(gains: Tensor) -> Tensor:
        return answer(grey * gains.view(1, 3, 1, 1))

    try:
        equal = lit(torch.ones(3))
        torch.testing.assert_close(equal, answer(grey), rtol=1e-3, atol=1e-3)
        return sum(not torch.equal(lit(1 - one), equal) for one in torch.eye(3)) > 1
    except Exception:  # the user's own code can refuse three channels in any way
        return False
