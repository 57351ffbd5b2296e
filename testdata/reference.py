"""Writes the expected values that reference_test.go checks.

From this folder: `python reference.py sklearn` with scikit-learn 1.9, and
`python reference.py torch` with PyTorch 2.14. Each writes a JSON file of its name.
"""

import csv
import json
import sys

import numpy as np


def penguins() -> tuple[np.ndarray, list[str]]:
    with open("../examples/penguins.csv", newline="") as file:
        rows = [row for row in list(csv.reader(file))[1:] if "NA" not in row[2:6]]
    return np.array([row[2:6] for row in rows], float), [row[0] for row in rows]


def sklearn() -> dict[str, object]:
    from sklearn import metrics
    from sklearn.linear_model import Perceptron

    x, y = penguins()
    model = Perceptron(shuffle=False, max_iter=25, tol=None).fit(x, y)
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 60)
    scores = np.round((truth + random.normal(0, 1, 60)) / 4 + 0.4, 1).clip(0.1, 0.9)  # many ties
    classes, guesses = random.integers(0, 4, 60), random.integers(0, 3, 60)
    return {
        "perceptron": {"layers": [{"weights": model.coef_.tolist(), "biases": model.intercept_.tolist()}]},
        "truth": truth.tolist(), "scores": scores.tolist(), "classes": classes.tolist(), "guesses": guesses.tolist(),
        "metrics": {
            "auc": metrics.roc_auc_score(truth, scores),
            "pr_auc": metrics.average_precision_score(truth, scores),
            "log_loss": metrics.log_loss(truth, scores),
            "accuracy": metrics.accuracy_score(classes, guesses),
            "f1": metrics.f1_score(classes, guesses, average="macro", zero_division=0),
            "precision": metrics.precision_score(classes, guesses, labels=[1], average="macro"),
            "recall": metrics.recall_score(classes, guesses, labels=[1], average="macro"),
            "rmse": metrics.root_mean_squared_error(truth, scores),
            "mae": metrics.mean_absolute_error(truth, scores),
            "r2": metrics.r2_score(truth, scores),
        },
    }


def torch() -> dict[str, object]:
    """Ten steps of 35 rows each, in file order, on the measurements divided by their means."""
    import torch
    from torch import nn, optim

    x, y = penguins()
    inputs = torch.tensor((x / x.mean(0)).astype("f4"))
    labels = torch.tensor([sorted(set(y)).index(name) for name in y])
    optimizers = {
        "sgd": lambda p: optim.SGD(p, 0.05, momentum=0.9),
        "nesterov": lambda p: optim.SGD(p, 0.05, momentum=0.9, nesterov=True),
        "adam": lambda p: optim.Adam(p, 0.05),
        "adamw": lambda p: optim.AdamW(p, 0.05),
    }
    result: dict[str, object] = {}
    for name, optimizer in optimizers.items():
        torch.manual_seed(0)
        layers = [nn.Linear(4, 6), nn.Linear(6, 5), nn.Linear(5, 3)]
        net = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])

        def weights(layers: list[nn.Linear] = layers) -> dict[str, object]:
            return {"layers": [{"weights": layer.weight.tolist(), "biases": layer.bias.tolist()} for layer in layers]}

        result["start"] = weights()
        step = optimizer([
            {"params": [layer.weight for layer in layers], "weight_decay": 0.01},
            {"params": [layer.bias for layer in layers], "weight_decay": 0},
        ])
        for rows in torch.arange(len(y)).split(35):
            step.zero_grad()
            nn.functional.cross_entropy(net(inputs[rows]), labels[rows]).backward()
            step.step()
        result[name] = weights()
    return result


with open(f"{sys.argv[1]}.json", "w") as out:
    print(json.dumps({"sklearn": sklearn, "torch": torch}[sys.argv[1]]()), file=out)
