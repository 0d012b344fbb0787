"""Times exported models under `terrace run` against the PyTorch models of the same names.

Usage: torch_peer.py [--terrace PROGRAM] [--runs N] [--run-flag=FLAG]... MODEL.mlir[.xz]...

A model is `resnet50` or `bert_base`, exported with its weights as the arguments of `forward`.
Both sides get random weights, and use every core. It needs PyTorch, torchvision and transformers.
"""

import argparse
import lzma
import math
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch  # type: ignore[import-not-found, import-untyped, unused-ignore]
import torchvision  # type: ignore[import-not-found, import-untyped, unused-ignore]
import transformers  # type: ignore[import-not-found, import-untyped, unused-ignore]

Shape = tuple[int, ...]


def arguments_of(text: str) -> list[tuple[Shape, str]]:
    """The shape and the element type of each argument of `forward`."""
    signature = text.split("@forward(", 1)[1].split(")", 1)[0]
    types = re.findall(r"tensor<((?:\d+x)*)(\w+)>", signature)
    return [
        (tuple(map(int, sizes.split("x")[:-1])), element) for sizes, element in types
    ]


def write_inputs(text: str, folder: Path) -> list[str]:
    """Saves a value for each argument, and gives the flags that name them."""
    random = np.random.default_rng(0)
    flags = []
    for index, (shape, element) in enumerate(arguments_of(text)):
        path = folder / f"{index}.npy"
        if element == "i64":
            np.save(path, np.ones(shape, np.int64))
        elif len(shape) == 1:
            # Some of these are variances.
            np.save(path, random.uniform(0.05, 0.15, shape).astype(np.float32))
        else:
            np.save(
                path,
                random.standard_normal(shape, np.float32)
                / math.sqrt(math.prod(shape[1:])),
            )
        flags.append(f"--input={path}")
    return flags


def time_terrace(command: list[str], text: str) -> tuple[float, float]:
    """The milliseconds to compile, and the median of the calls."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags = [
            "-e",
            "forward",
            *write_inputs(text, folder),
            f"--output={folder / 'result.npy'}",
        ]
        run = subprocess.run(
            [*command, *flags], input=text, text=True, capture_output=True, check=False
        )
        times = re.search(
            r"compile: ([\d.]+) ms.*median ([\d.]+) ms", run.stderr, re.DOTALL
        )
        if times is None or not np.isfinite(np.load(folder / "result.npy")).all():
            raise SystemExit(run.stderr or "the result is not finite")
    return float(times[1]), float(times[2])


def torch_model(name: str, shape: Shape) -> Callable[[], object]:
    """One inference on an input of `shape`."""
    if name == "resnet50":
        resnet, image = torchvision.models.resnet50().eval(), torch.randn(shape)
        return lambda: resnet(image)
    if name == "bert_base":
        bert = transformers.BertModel(
            transformers.BertConfig(), add_pooling_layer=False
        ).eval()
        ones = torch.ones(shape, dtype=torch.long)
        return lambda: bert(ones, ones)
    raise SystemExit(f"there is no PyTorch model for '{name}'")


def time_torch(model: Callable[[], object], runs: int) -> float:
    """The median milliseconds of the calls."""
    times = []
    with torch.inference_mode():
        for _ in range(runs):
            start = time.perf_counter()
            model()
            times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    """Prints a Markdown table."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--terrace", default="target/release/terrace")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--run-flag", action="append", default=[])
    parser.add_argument("models", nargs="+", type=Path)
    options = parser.parse_args()
    command = [options.terrace, "run", f"--repeat={options.runs}", *options.run_flag]
    print("| model | compile | Terrace | PyTorch | speed-up |\n|---|--:|--:|--:|--:|")
    for path in options.models:
        name, data = path.name.split(".")[0], path.read_bytes()
        text = (lzma.decompress(data) if path.suffix == ".xz" else data).decode()
        compiling, ours = time_terrace(command, text)
        theirs = time_torch(torch_model(name, arguments_of(text)[0][0]), options.runs)
        print(
            f"| {name} | {compiling:.0f} ms | {ours:.1f} ms | {theirs:.1f} ms | {theirs / ours:.2f}x |"
        )


if __name__ == "__main__":
    main()
