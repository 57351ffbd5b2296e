"""The timed jobs, and their data."""

import gzip
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

WORK = Path(os.environ["BENCH_WORK"])
Data = tuple[Any, np.ndarray]  # a dense or CSR matrix, and its targets


@dataclass(frozen=True)
class Workload:
    """A job for percept's --model of that name. A batch of 0 is all the rows."""

    data: str
    model: str
    floor: float  # of the accuracy or R² on the training rows, so that fast and wrong does not count
    epochs: int
    rate: float
    hidden: tuple[int, ...] = ()
    batch: int = 1

    @property
    def path(self) -> Path:
        return WORK / ("words.svm" if self.data == "words" else f"{self.data}.npz")

    def load(self) -> Data:
        if self.data == "words":
            from sklearn.datasets import load_svmlight_file

            x, y = load_svmlight_file(self.path, dtype=np.float32)
            x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
            return x, y
        with np.load(self.path) as arrays:
            return arrays["X"], arrays["y"]

    def widths(self, x: Any, y: np.ndarray) -> list[int]:
        return [x.shape[1], *self.hidden, int(y.max()) + 1]


WORKLOADS = {
    "mlp-small": Workload("letter", "mlp", 0.97, 20, 0.001, (64, 64), 32),
    "mlp-table": Workload("letter", "mlp", 0.97, 10, 0.001, (256, 256, 256), 256),
    "mlp-image": Workload("fashion", "mlp", 0.91, 3, 0.001, (256, 128), 128),
    "mlp-wide": Workload("fashion", "mlp", 0.88, 1, 0.001, (1024, 1024), 512),
    "bp-small": Workload("letter", "bp", 0.82, 20, 0.3, (32,)),
    "bp-image": Workload("fashion", "bp", 0.86, 1, 0.05, (100,)),
    "bp-accumulated": Workload("letter", "bp", 0.35, 100, 1.0, (100,), 0),
    "perceptron-dense": Workload("fashion", "perceptron", 0.72, 3, 1.0),
    "perceptron-sparse": Workload("words", "perceptron", 0.90, 10, 1.0),
    "delta": Workload("line", "delta", 0.98, 10, 0.0005),
}


def fashion() -> Data:
    def cells(name: str, header: int) -> np.ndarray:
        packed = Path("/usr/share/datasets/fashion-mnist", f"train-{name}-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=header)

    return cells("images-idx3", 16).reshape(-1, 784) / np.float32(255), cells("labels-idx1", 8).astype(np.int64)


def letter() -> Data:
    script = 'data(LetterRecognition, package="mlbench"); write(t(data.matrix(LetterRecognition)), "", 17)'
    table = np.loadtxt(subprocess.check_output(["Rscript", "-e", script], text=True).splitlines())
    x = table[:, 1:]
    return ((x - x.mean(0)) / x.std(0)).astype(np.float32), table[:, 0].astype(np.int64) - 1


def line() -> Data:
    random = np.random.default_rng(0)
    x = random.standard_normal((200_000, 100), np.float32)
    return x, x @ random.standard_normal(100, np.float32) + random.standard_normal(len(x), np.float32)


def words() -> Data:
    """Rows like bags of words: about 70 of 50,000 terms, whose frequencies follow Zipf's law."""
    from scipy.sparse import csr_matrix

    random, rows, terms, draws = np.random.default_rng(0), 200_000, 50_000, 90
    frequency = 1 / np.arange(1, terms + 1)
    columns = random.choice(terms, rows * draws, p=frequency / frequency.sum())
    x = csr_matrix((np.full(len(columns), 0.125, np.float32), (np.arange(rows).repeat(draws), columns)))
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    score = x @ random.standard_normal(x.shape[1]) + 0.2 * random.standard_normal(rows)
    return x, np.where(score > np.median(score), 1, -1)


def prepare(w: Workload) -> None:
    """Write a workload's file, unless it is there."""
    from sklearn.datasets import dump_svmlight_file

    if w.path.exists():
        return
    x, y = {"fashion": fashion, "letter": letter, "line": line, "words": words}[w.data]()
    partial = w.path.with_stem("partial")
    if w.data == "words":
        dump_svmlight_file(x, y, str(partial), zero_based=False)
    else:
        np.savez(partial, X=np.ascontiguousarray(x), y=y)
    partial.rename(w.path)
