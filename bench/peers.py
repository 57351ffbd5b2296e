"""`peers.py PEER WORKLOAD THREADS` prints how many rows a second the peer trains on.

Each is set up as an expert would: float32 data in memory, and fused or compiled steps.
"""

import os
import sys
import time
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from workloads import WORKLOADS, Workload

Run = Callable[[], object]


def fastest(run: Run) -> float:
    """Return the seconds of the best of three runs, which leaves out compiling and warming up."""
    seconds = []
    for _ in range(3):
        began = time.perf_counter()
        run()
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def with_scikit_learn(w: Workload, x: Any, y: np.ndarray, threads: int) -> Run:
    from sklearn.linear_model import Perceptron, SGDRegressor

    if w.model == "perceptron":
        model = Perceptron(max_iter=w.epochs, tol=None, n_jobs=threads)
    else:
        model = SGDRegressor(penalty=None, learning_rate="constant", eta0=w.rate, max_iter=w.epochs, tol=None)
    return lambda: model.fit(x, y)


def with_pytorch(w: Workload, x: Any, y: np.ndarray, threads: int) -> Run:
    import torch
    from torch import nn

    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    layers = [layer for a, b in pairwise(w.widths(x, y)) for layer in (nn.Linear(a, b), nn.ReLU())]
    net = nn.Sequential(*layers[:-1])
    optimizer = torch.optim.Adam(net.parameters(), lr=w.rate, fused=True)
    inputs, targets = torch.from_numpy(x), torch.from_numpy(y)

    def run() -> None:
        for _ in range(w.epochs):
            for rows in torch.randperm(len(x)).split(w.batch):
                optimizer.zero_grad()
                nn.functional.cross_entropy(net(inputs[rows]), targets[rows]).backward()
                optimizer.step()

    return run


def with_jax(w: Workload, x: Any, y: np.ndarray, threads: int) -> Run:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    import jax
    import jax.numpy as jnp
    import optax

    modern, widths, batch, random = w.model == "mlp", w.widths(x, y), w.batch or len(x), np.random.default_rng(0)
    start = [(jnp.asarray(random.normal(0, a**-0.5, (a, b)), jnp.float32), jnp.zeros(b)) for a, b in pairwise(widths)]
    optimizer = optax.adam(w.rate) if modern else optax.sgd(w.rate)

    def loss(layers: Any, signal: Any, labels: Any) -> Any:
        for weights, biases in layers[:-1]:
            signal = (jax.nn.relu if modern else jax.nn.sigmoid)(signal @ weights + biases)
        sums = signal @ layers[-1][0] + layers[-1][1]
        if modern:
            return optax.softmax_cross_entropy_with_integer_labels(sums, labels).mean()
        return 0.5 * ((jax.nn.sigmoid(sums) - jax.nn.one_hot(labels, widths[-1])) ** 2).sum(1).mean()

    def epoch(state: Any, x: Any, y: Any, batches: Any) -> Any:
        def step(state: Any, rows: Any) -> Any:
            layers, moments = state
            gradient = jax.grad(loss)(layers, *((x[rows], y[rows]) if w.batch else (x, y)))
            change, moments = optimizer.update(gradient, moments)
            return (optax.apply_updates(layers, change), moments), None

        return jax.lax.scan(step, state, batches)[0]

    compiled, inputs, targets = jax.jit(epoch), jnp.asarray(x), jnp.asarray(y)

    def run() -> None:
        state = (start, optimizer.init(start))
        for _ in range(w.epochs):
            order = random.permutation(len(x)) if w.batch else np.arange(len(x))
            state = compiled(state, inputs, targets, order[: len(x) // batch * batch].reshape(-1, batch))
        jax.block_until_ready(state)

    return run


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    peer = {"scikit-learn": with_scikit_learn, "PyTorch": with_pytorch, "JAX": with_jax}[sys.argv[1]]
    workload = WORKLOADS[sys.argv[2]]
    features, labels = workload.load()
    print(workload.epochs * len(labels) / fastest(peer(workload, features, labels, int(sys.argv[3]))))
