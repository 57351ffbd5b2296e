"""Times percept and its peers on each case, and prints a Markdown table. bench/run starts it."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import chart
import numpy as np
from onnx import TensorProto, helper, numpy_helper, save
from peers import fastest
from workloads import WORK, WORKLOADS, Workload, prepare

HERE, MODEL = Path(__file__).parent, WORK / "model.percept"
CORES = len(os.sched_getaffinity(0))
Rates = dict[str, float]  # rows a second, of percept and of each peer


def output(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def train(w: Workload, epochs: int, *flags: str) -> None:
    task = "regress" if w.model == "delta" else "classify"
    if w.hidden:
        flags += ("--hidden", ",".join(map(str, w.hidden)), "--batch", str(w.batch or "all"))
    settings = ("--model", w.model, "--task", task, "--rate", w.rate, "--holdout", 0, "--scale", "none", *flags)
    result = output(WORK / "percept", "train", w.path, "-o", MODEL, "--json", "--epochs", epochs, *settings)
    if json.loads(result)["epochs"] != epochs:
        sys.exit(f"{w} stopped early")


def training(name: str, *flags: str) -> Rates:
    """percept's rate is from the time that four times more epochs add, so that loading drops out."""
    w = WORKLOADS[name]
    prepare(w)
    x, y = w.load()
    short, long = (fastest(partial(train, w, times * w.epochs, *flags)) for times in (1, 5))
    metrics = json.loads(output(WORK / "percept", "eval", MODEL, w.path, "--json"))["metrics"]
    if metrics.get("accuracy", metrics.get("r2")) < w.floor:
        sys.exit(f"{name} scored under {w.floor}: {metrics}")
    rates = {"percept": 4 * w.epochs * len(y) / (long - short)}
    for peer in {"mlp": ["JAX", "PyTorch"], "bp": ["JAX"]}.get(w.model, ["scikit-learn"]):
        python = WORK / peer / "bin/python"
        counts = {CORES} if w.batch > 32 else {1, CORES}
        rates[peer] = max(float(output(python, "-B", HERE / "peers.py", peer, name, n)) for n in counts)
    if w.model == "mlp":
        rates["GoMLX"] = float(output(WORK / "gomlx", w.path, w.rate, w.batch, *w.widths(x, y)[1:]))
    return rates


def write_onnx(path: Path, widths: list[int], rows: int) -> None:
    """Write the barest graph of a ReLU network, which is ONNX Runtime's best case."""
    random, nodes, weights, signal = np.random.default_rng(0), [], [], "x"
    for i, (a, b) in enumerate(pairwise(widths)):
        weights.append(numpy_helper.from_array(random.normal(0, a**-0.5, (a, b)).astype("f4"), f"w{i}"))
        weights.append(numpy_helper.from_array(random.normal(0, 0.1, b).astype("f4"), f"b{i}"))
        nodes.append(helper.make_node("Gemm", [signal, f"w{i}", f"b{i}"], [f"z{i}"]))
        operator, signal = ("Softmax", "y") if i == len(widths) - 2 else ("Relu", f"h{i}")
        nodes.append(helper.make_node(operator, [f"z{i}"], [signal]))
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, [rows, widths[0]])
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, [rows, widths[-1]])
    graph = helper.make_graph(nodes, "network", [x], [y], weights)
    save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path)


def prediction(name: str, rows: int) -> Rates:
    w, graph = WORKLOADS[name], WORK / "peer.onnx"
    prepare(w)
    widths = w.widths(*w.load())
    train(w, 1)
    write_onnx(graph, widths, rows)
    return {
        "percept": float(output(WORK / "predict", MODEL, rows)),
        "ONNX Runtime": float(output(WORK / "onnx_timer", graph, rows, widths[0], widths[-1])),
    }


def cases() -> dict[str, Callable[[], Rates]]:
    found: dict[str, Callable[[], Rates]] = {name: partial(training, name) for name in WORKLOADS}
    if "bf16" in Path("/proc/cpuinfo").read_text():
        for size in ("table", "image", "wide"):
            found[f"bf16-{size}"] = partial(training, f"mlp-{size}", "--precision", "bf16")
    found["predict-one-small"] = partial(prediction, "mlp-small", 1)
    found["predict-one-table"] = partial(prediction, "mlp-table", 1)
    found["predict-batch"] = partial(prediction, "mlp-image", 1024)
    return found


def main(prefixes: tuple[str, ...]) -> None:
    bars = []
    print("| Case | Rows a second | Times the fastest peer | Times the others |\n|---|--:|---|---|")
    for name, measure in cases().items():
        if name.startswith(prefixes or ""):
            rates = measure()
            own = rates.pop("percept")
            ratios = sorted((own / rate, peer) for peer, rate in rates.items())
            best, *others = (f"{ratio:.{2 if ratio < 10 else 0}f} {peer}" for ratio, peer in ratios)
            print(f"| `{name}` | {float(f'{own:.3g}'):,.0f} | {best} | {', '.join(others)} |", flush=True)
            bars.append(chart.Bar(name, *ratios[0]))
    if not prefixes:
        (HERE.parent / "docs/images/speed.svg").write_text(chart.draw(bars))


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))
