"""Writes the .onnx files here with the real exporters, and answers.json with what their models say.

    micromamba create -p ENV -c conda-forge pytorch-cpu onnxscript scikit-learn skl2onnx
    ENV/bin/python fixtures.py
"""
import json
import os
import warnings

import numpy as np
import onnx
import torch
from skl2onnx import to_onnx
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from torch import nn

warnings.simplefilter("ignore")
os.chdir(os.path.dirname(os.path.abspath(__file__)))
torch.manual_seed(1)
random = np.random.default_rng(1)
X = (random.normal(size=(200, 4)) * [1, 2, 0.5, 3] + [0, 1, -2, 5]).astype(np.float32)
rows = X[:8]
answers = {}


def keep(name, outputs, labels=None):
    answers[name] = {"outputs": np.ravel(outputs).astype(float).round(7).tolist()}
    if labels is not None:
        answers[name]["labels"] = [str(label) for label in labels]


def save(model, name):
    for node in model.graph.node:  # PyTorch notes the paths of its sources here
        del node.metadata_props[:]
    onnx.save(model, name + ".onnx")


def from_torch(name, net, shape=(4,), dtype=torch.float32, readable=True, **options):
    x = torch.tensor(rows, dtype=dtype).reshape(-1, *shape)
    net = net.to(dtype)
    net(x)  # gives batch normalization its statistics
    for exporter, dynamo in ("script", False), ("dynamo", True):
        file = f"torch-{exporter}-{name}"
        torch.onnx.export(net.eval(), (x[:2],), file + ".onnx", dynamo=dynamo, external_data=False, verbose=False,
                          **options.get(exporter, {}))
        save(onnx.load(file + ".onnx"), file)
        if readable:
            y = net(x).detach()
            keep(file, y.exp() if isinstance(list(net.modules())[-1], nn.LogSoftmax) else y)


class ByHand(nn.Module):
    """Scales its input and its output itself, and changes their shapes."""

    def __init__(self):
        super().__init__()
        self.hidden, self.last = nn.Linear(4, 5, bias=False), nn.Linear(5, 1)
        self.mean, self.deviation = torch.tensor(X.mean(0)), torch.tensor(X.std(0))

    def forward(self, x):
        x = (x.view(x.size(0), -1) - self.mean) / self.deviation
        return (self.last(torch.tanh(self.hidden(x))) * 10 + 100).squeeze(-1)


any_batch = {
    "script": {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}},
    "dynamo": {"dynamic_shapes": ({0: "batch"},)},
}
from_torch("logits", nn.Sequential(nn.Linear(4, 6), nn.ReLU(), nn.Dropout(), nn.Linear(6, 3)))
from_torch("softmax", nn.Sequential(nn.Flatten(), nn.Linear(4, 6), nn.BatchNorm1d(6), nn.Sigmoid(), nn.Linear(6, 3), nn.Softmax(1)),
           shape=(1, 2, 2), **any_batch)
from_torch("log-softmax", nn.Sequential(nn.Linear(4, 6), nn.ReLU(), nn.BatchNorm1d(6), nn.Linear(6, 3), nn.LogSoftmax(-1)))
from_torch("sigmoid", nn.Sequential(nn.Linear(4, 6), nn.Tanh(), nn.Linear(6, 1), nn.Sigmoid()), dtype=torch.float64)
from_torch("by-hand", ByHand(), shape=(2, 2), **any_batch)
from_torch("conv", nn.Sequential(nn.Conv2d(1, 2, 2), nn.Flatten(), nn.Linear(2, 1)), shape=(1, 2, 2), readable=False)

# With its defaults, PyTorch writes all but the smallest weights to a second file.
net = nn.Sequential(nn.Linear(4, 80), nn.ReLU(), nn.Linear(80, 2)).eval()
torch.onnx.export(net, (torch.tensor(rows),), "torch-two-files.onnx", verbose=False)
save(onnx.load("torch-two-files.onnx", load_external_data=False), "torch-two-files")
keep("torch-two-files", net(torch.tensor(rows)).detach())


def from_sklearn(name, y, *steps, readable=True, x=X, **options):
    model = make_pipeline(*steps).fit(x, y)
    save(to_onnx(model, x[:1], options={id(steps[-1]): options} if options else None), "sklearn-" + name)
    if not readable:
        return
    some = x[:len(rows)]
    if hasattr(model, "predict_proba"):
        keep("sklearn-" + name, model.predict_proba(some), model.predict(some) if y.ndim == 1 else None)
    elif hasattr(model, "decision_function"):
        keep("sklearn-" + name, model.decision_function(some), model.predict(some))
    else:
        keep("sklearn-" + name, model.predict(some))


value = X @ [1, 0.5, -1, 0.2]
three = np.digitize(value, np.quantile(value, [1 / 3, 2 / 3]))
names, two = np.array(["low", "middle", "high"])[three], np.where(value > np.median(value), "yes", "no")
small = {"hidden_layer_sizes": (5, 4), "learning_rate_init": 0.02, "random_state": 1}
from_sklearn("classes", names, StandardScaler(), MLPClassifier(**small))
from_sklearn("numbered", three * 5, MLPClassifier(activation="tanh", **small), zipmap=False)
from_sklearn("binary", two, MinMaxScaler(), MLPClassifier(activation="logistic", **small))
from_sklearn("doubles", (two == "yes") * 1, StandardScaler(), MLPClassifier(**small), x=X.astype(float))
from_sklearn("multilabel", (X[:, :3] > X[:, :3].mean(0)) * 1, MLPClassifier(**small), zipmap=False)
from_sklearn("value", value, StandardScaler(), MLPRegressor(**small))
from_sklearn("values", np.c_[value, X[:, 0]], MLPRegressor(activation="identity", **small))
from_sklearn("logistic", two, StandardScaler(), LogisticRegression())
from_sklearn("multinomial", three, LogisticRegression())
from_sklearn("logistic-doubles", two, StandardScaler(), LogisticRegression(), x=X.astype(float))
from_sklearn("multinomial-doubles", three, LogisticRegression(), x=X.astype(float))
from_sklearn("perceptron", two, Perceptron(random_state=1))
from_sklearn("linear", np.c_[value, X[:, 0]], LinearRegression())
from_sklearn("tree", two, DecisionTreeClassifier(max_depth=1), readable=False)

with open("answers.json", "w") as file:
    lines = [f" {json.dumps(name)}: {json.dumps(answer)}" for name, answer in answers.items()]
    file.write('{"rows": ' + json.dumps(rows.ravel().tolist()) + ', "models": {\n' + ",\n".join(lines) + "\n}}\n")
