"""`python torch_exports.py decoder|cnn PATH`: export a network with random weights, as torch does today."""

import sys

import torch
from torch import nn

WIDTH, HEADS, WORDS = 384, 6, 16_000


class DecoderBlock(nn.Module):
    def __init__(self):
        super().__init__()
        self.norms = nn.ModuleList([nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)])
        self.project, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.feed = nn.Sequential(nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH))

    def forward(self, x):
        parts = self.project(self.norms[0](x)).chunk(3, -1)
        heads = (part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in parts)
        attended = nn.functional.scaled_dot_product_attention(*heads, is_causal=True)
        x = x + self.mix(attended.transpose(1, 2).flatten(2))
        return x + self.feed(self.norms[1](x))


class Residual(nn.Sequential):
    def forward(self, x):
        return (x + super().forward(x)).relu()


def decoder():
    layers = [nn.Embedding(WORDS, WIDTH), *(DecoderBlock() for _ in range(8)), nn.Linear(WIDTH, WORDS)]
    return layers, torch.ones(2, 9, dtype=torch.int64), {0: "batch", 1: "tokens"}


def cnn():
    def convolve(before, after, stride=1):
        return nn.Conv2d(before, after, 3, stride, 1), nn.BatchNorm2d(after)

    layers = []
    for before, after in ((3, 64), (64, 128), (128, 256), (256, 512)):
        layers += [*convolve(before, after, 2), nn.ReLU()]
        layers += [Residual(*convolve(after, after), nn.ReLU(), *convolve(after, after)) for _ in range(2)]
    layers += [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1000)]
    return layers, torch.ones(2, 3, 224, 224), {0: "batch"}


if __name__ == "__main__":
    torch.manual_seed(0)
    layers, example, axes = {"decoder": decoder, "cnn": cnn}[sys.argv[1]]()
    network = nn.Sequential(*layers).eval()
    torch.onnx.export(network, (example,), sys.argv[2], dynamic_shapes=(axes,), external_data=False)
