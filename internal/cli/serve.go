package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/percept/percept/serve"
)

// tokenVariable holds the token, which as an argument every user of the machine could read.
const tokenVariable = "PERCEPT_TOKEN"

type serveFlags struct {
	listen, tokenFile, maxBody string
	logRequests                bool
	options                    serve.Options
}

func (a *app) serve() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve MODEL... [--listen HOST:PORT]",
		Short: "Answer over HTTP, and reload a model when its file changes",
		Long: `Answer over HTTP, and reload a model when its file changes.

A model is named after its file, less the extension. POST JSON records to /predict/NAME, or use
the Open Inference Protocol under /v2. There are also /schema, /health and /metrics.`,
		Example: `  percept serve penguins.percept churn.percept
  curl localhost:8080/schema/penguins
  curl localhost:8080/predict/penguins -d @record.json
  percept serve churn.percept --listen :8080 --token-file /run/secrets/token`,
		Args: arguments(1, 0),
		RunE: func(_ *cobra.Command, paths []string) error { return a.runServe(&f, paths) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "the `address`; any but loopback needs a token or --no-auth")
	flags.StringVar(&f.tokenFile, "token-file", "", "a `file` with the bearer token that requests must bring (default: $"+tokenVariable+")")
	flags.BoolVar(&f.options.NoAuth, "no-auth", false, "answer anyone who can reach the address, without a token")
	flags.StringVar(&f.maxBody, "max-body", fmt.Sprint(serve.DefaultMaxBody>>20, "MiB"), "the largest `size` of a request")
	flags.IntVar(&f.options.MaxRows, "max-rows", serve.DefaultMaxRows, "the most `rows` in a request")
	flags.DurationVar(&f.options.Timeout, "timeout", serve.DefaultTimeout, "the longest `time` to read a request and work out its answer")
	flags.BoolVar(&f.logRequests, "log-requests", false, "log every request, and not only the refused ones")
	return command
}

func (a *app) runServe(f *serveFlags, paths []string) error {
	names, err := servedNames(paths)
	if err != nil {
		return err
	}
	options, err := a.serveOptions(f)
	if err != nil {
		return err
	}
	address, err := net.ResolveTCPAddr("tcp", f.listen)
	if err != nil || f.listen == "" {
		return usagef("--listen is %q, but must be an address of this machine and a port, such as 127.0.0.1:8080", f.listen)
	}
	if !address.IP.IsLoopback() && options.Token == "" && !options.NoAuth {
		return usagef("other machines can reach %s, so it needs a bearer token: set %s or --token-file, or else allow anyone with --no-auth", f.listen, tokenVariable)
	}
	ctx, stopWatching := context.WithCancel(a.ctx)
	defer stopWatching()
	server := serve.New(options)
	for i, path := range paths {
		if err := server.Watch(ctx, names[i], path, a.loadModel); err != nil {
			return err
		}
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	if url := "http://" + listener.Addr().String(); a.json {
		_ = printJSON(a.out, map[string]any{"url": url, "models": names}) // a closed stdout need not stop a server
	} else {
		printLine(a.out, "Serving %s at %s", strings.Join(names, ", "), url)
	}
	if memory, err := a.memory(""); err == nil { // in a container, collect garbage before it fills the memory
		debug.SetMemoryLimit(min(memory/8*7, debug.SetMemoryLimit(-1)))
	}
	// With so little else in the heap, the requests' garbage would start the collector many times
	// a second. Nothing touches this memory. Unlike a higher GOGC, it does not grow with the models.
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)
	if err := server.Serve(ctx, listener); err != nil || !errors.Is(context.Cause(ctx), signalError{signal: os.Interrupt}) {
		return err // to a supervisor that sent SIGTERM, this is success
	}
	return ctx.Err()
}

// servedNames names each model after its file, less the extension.
func servedNames(paths []string) (names []string, err error) {
	for _, path := range paths {
		if path == standard {
			return nil, usagef("a served model must be a file, and cannot come from stdin")
		}
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if i := slices.Index(names, name); i >= 0 {
			return nil, usagef("%s and %s would both be named %q; rename one of them", paths[i], path, name)
		}
		names = append(names, name)
	}
	return names, nil
}

func (a *app) serveOptions(f *serveFlags) (o serve.Options, err error) {
	var ok bool
	o = f.options
	if o.MaxBody, ok = parseBytes(f.maxBody); !ok || o.MaxBody < 1 {
		return o, usagef("--max-body is %q, but must be a size such as 500K or 16M", f.maxBody)
	}
	if o.MaxRows < 1 || o.Timeout <= 0 {
		return o, usagef("--max-rows and --timeout must be above 0")
	}
	if o.Token, err = readToken(f.tokenFile); err != nil {
		return o, err
	}
	if o.NoAuth && o.Token != "" {
		return o, usagef("--no-auth does not go with a token; drop it, or else --token-file and %s", tokenVariable)
	}
	level := slog.LevelInfo
	if f.logRequests {
		level = slog.LevelDebug
	} else if a.quiet {
		level = slog.LevelError
	}
	o.Log = slog.New(slog.NewJSONHandler(a.log, &slog.HandlerOptions{Level: level, ReplaceAttr: renderLogAttribute}))
	return o, nil
}

// readToken returns the token in a file or else in the environment, and "" if neither is given.
// An empty one is an error, lest a secret that failed to arrive leave the server open.
func readToken(path string) (string, error) {
	token, given := os.LookupEnv(tokenVariable)
	source := tokenVariable
	if path != "" {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", fmt.Errorf("cannot read the token: %w", err)
		}
		token, given, source = string(text), true, path
	}
	token = strings.TrimSpace(strings.TrimPrefix(token, "\ufeff"))
	if given && (token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })) {
		return "", usagef("%s must hold a token: one word of ASCII, such as `openssl rand -hex 32` prints", source)
	}
	return token, nil
}

// renderLogAttribute replaces the Go options in a logged error by flags.
func renderLogAttribute(_ []string, attribute slog.Attr) slog.Attr {
	if err, isError := attribute.Value.Any().(error); isError {
		return slog.Any(attribute.Key, renderer.RenderError(err))
	}
	return attribute
}
