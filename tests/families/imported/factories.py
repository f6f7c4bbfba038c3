"""A user's file of networks, for `ustk import model factories.py:NAME`."""

import torch
from torch import nn

print("a script may print")


def finder(channels=1):
    """Its weights are random, until a checkpoint's make it find what is dark."""
    return nn.Sequential(nn.Conv2d(channels, 2, 2, stride=2), nn.ReLU(), nn.Conv2d(2, 1, 1))


def trained(channels=1):
    network = finder(channels)
    for conv, weight, bias in zip(network[::2], (1 / 4 / channels, -20), (0, 17), strict=True):
        nn.init.constant_(conv.weight, weight)
        nn.init.constant_(conv.bias, bias)
    return network


class Then(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.net, self.function = trained(), function

    def forward(self, x):
        return self.function(self.net(x))


def sigmoid():
    return Then(lambda y: nn.functional.interpolate(y.sigmoid(), scale_factor=2).squeeze(1))


def softmax():
    return Then(lambda y: {"aux": -y, "out": torch.cat([-y / 2, y / 2], 1).softmax(1)})


def squashed():
    return Then(lambda y: (1 + (y / 2).tanh()) / 2)


def everything():
    return Then(lambda y: y.abs() + 2)


def several():
    return Then(lambda y: {"coarse": -y, "fine": y, "area": y.sigmoid().mean()})


def labelled():
    return Then(lambda y: y.argmax(1))


def volume():
    return nn.Conv3d(1, 1, 1)


class Cine(nn.Module):
    def forward(self, clip):
        _, _, _, _, _ = clip.shape
        return clip.mean(1)


def stacked():
    return finder(5)


def broken():
    raise KeyError("checkpoint")
