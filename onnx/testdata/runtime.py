"""Checks and runs ONNX files for interop_test.go: a line of JSON in, a line of JSON out."""
import json
import sys

import numpy as np
import onnx
import onnxruntime

TYPES = {"tensor(double)": np.float64, "tensor(float)": np.float32, "tensor(string)": object}
onnxruntime.set_default_logger_severity(4)


def run(file, inputs):
    onnx.checker.check_model(file, full_check=True)
    session = onnxruntime.InferenceSession(file)
    # A null number becomes NaN.
    feed = {i.name: np.array(values, TYPES[i.type]).reshape(-1, *i.shape[1:]) for i, values in zip(session.get_inputs(), inputs, strict=True)}
    outputs = {}
    for declared, values in zip(session.get_outputs(), session.run(None, feed)):
        assert list(values.shape[1:]) == declared.shape[1:], f"{declared.name} has the shape {values.shape}"
        outputs[declared.name] = values.ravel().tolist()
    return outputs


for line in sys.stdin:
    try:
        answer = json.dumps({"outputs": run(**json.loads(line))}, allow_nan=False)
    except Exception as error:  # noqa: BLE001 - the Go test judges any refusal
        answer = json.dumps({"error": str(error)})
    print(answer, flush=True)
