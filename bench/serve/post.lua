-- Has wrk post the file that $BODY names, and print one line: requests, seconds, failures.
wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = assert(io.open(os.getenv("BODY"))):read("*a")

function done(summary)
  local e = summary.errors
  io.write(string.format("result %d %f %d\n", summary.requests, summary.duration / 1e6, e.connect + e.read + e.write + e.status + e.timeout))
end
