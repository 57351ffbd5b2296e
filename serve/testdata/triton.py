"""Asks a server through Triton's own client, and prints what it answers as JSON.

The arguments are the address and the token. Standard input has the penguins, by column.
"""

import asyncio
import json
import sys

import numpy as np
from tritonclient import http
from tritonclient.http import aio
from tritonclient.utils import InferenceServerException, triton_to_np_dtype

address, token = sys.argv[1:]
columns = json.load(sys.stdin)
client = http.InferenceServerClient(address)


def auth():
    """The client adds to the headers that it is given, so each request needs its own."""
    return {"Authorization": "Bearer " + token}


def inputs(model, columns, **how):
    """Makes the inputs that the model's metadata asks for."""
    made = []
    for wanted in client.get_model_metadata(model, headers=auth())["inputs"]:
        values = np.array(columns[wanted["name"]], dtype=triton_to_np_dtype(wanted["datatype"]))
        made.append(http.InferInput(wanted["name"], list(values.shape), wanted["datatype"]))
        made[-1].set_data_from_numpy(values, **how)
    return made


def answer(result):
    classes = [c.decode() if isinstance(c, bytes) else c for c in result.as_numpy("prediction")]
    return {"classes": classes, "probabilities": result.as_numpy("probabilities").tolist()}


def refusal(*args, **more):
    try:
        client.infer(*args, **more)
    except InferenceServerException as error:
        return f"{error.status()} {error.message()}"
    raise AssertionError("the request was answered")


async def asynchronously():
    async with aio.InferenceServerClient(address) as other:
        return await other.infer("penguins", inputs("penguins", columns), headers=auth())


assert client.is_server_live() and client.is_server_ready()
assert client.is_model_ready("penguins", headers=auth()) and client.is_model_ready("penguins", "1", headers=auth())
assert not client.is_model_ready("other", headers=auth())
assert "binary_tensor_data" in client.get_server_metadata(headers=auth())["extensions"]
assert refusal("penguins", inputs("penguins", columns)).startswith("401")
assert refusal("penguins", inputs("penguins", columns)[1:], headers=auth()) == '400 "inputs" lacks "island"'

total = client.infer("sum", inputs("sum", {"X": [[1, 2], [3, 4.5]]}), request_id="7", headers=auth())
assert total.as_numpy("prediction").tolist() == [3, 7.5] and total.get_response()["id"] == "7"

mixed = [http.InferRequestedOutput("probabilities"), http.InferRequestedOutput("prediction", binary_data=False)]
results = {
    "by default": client.infer("penguins", inputs("penguins", columns), headers=auth()),
    "in JSON": client.infer("penguins", inputs("penguins", columns, binary_data=False), outputs=mixed, headers=auth()),
    "with asyncio": asyncio.run(asynchronously()),
}
json.dump({way: answer(result) for way, result in results.items()}, sys.stdout)
