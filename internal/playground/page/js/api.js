import { say } from "./words.js";

// post sends a file as it is and anything else as JSON. It throws the server's own words.
export async function post(path, body, signal) {
  let response;
  try {
    response = await fetch(`api/${path}`, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal });
  } catch (cause) {
    throw new Error(say("offline"), { cause });
  }
  if (!response.ok) throw new Error(say("refused", (await response.text()).trim()));
  return response;
}

export const ask = async (path, body, signal) => (await post(path, body, signal)).json();
