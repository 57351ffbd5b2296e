package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/playground"
)

// playgroundAddress is the same for everyone, so that a teacher's link opens on a student's machine.
const playgroundAddress = "127.0.0.1:7458"

func (a *app) playground() *cobra.Command {
	var address string
	var noBrowser bool
	command := &cobra.Command{
		Use:   "playground",
		Short: "Watch the algorithms learn, in a browser",
		Example: `  percept playground
  percept playground --listen 127.0.0.1:9000 --no-browser`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.runPlayground(address, !noBrowser) },
	}
	command.Flags().StringVar(&address, "listen", "", "a loopback `address` (default "+playgroundAddress+", or any free port if that is taken)")
	command.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address")
	return command
}

func (a *app) runPlayground(address string, browse bool) error {
	if _, _, err := net.SplitHostPort(address); address != "" && (err != nil || !playground.IsLoopback(address)) {
		return usagef("--listen %q must be this machine's own address with a port, such as %s", address, playgroundAddress)
	}
	listener, err := net.Listen("tcp", cmp.Or(address, playgroundAddress))
	if err != nil && address == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return fmt.Errorf("%w; choose another port with --listen", err)
	}
	url := "http://" + listener.Addr().String() + "/"
	if a.json {
		_ = printJSON(a.out, map[string]string{"url": url}) // the outlet keeps any error
	} else {
		printLine(a.out, "The playground is at %s\nPress Ctrl-C to stop it.", url)
	}
	if browse {
		go openBrowser(url)
	}
	server := &http.Server{Handler: Playground(), ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
	defer context.AfterFunc(a.ctx, func() { _ = server.Close() })() // Serve reports the end
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return a.ctx.Err()
}

// openBrowser does its best; the address is printed in any case.
func openBrowser(url string) {
	switch {
	case runtime.GOOS == "darwin":
		_ = exec.Command("open", url).Run()
	case runtime.GOOS == "windows":
		_ = exec.Command("rundll32", "url.dll,FileProtocolHandler", url).Run()
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "":
		_ = exec.Command("xdg-open", url).Run()
	}
}

// Playground returns the playground's server, which reads flags and writes traces as train does.
func Playground() http.Handler {
	return playground.New(playground.Command{
		Settings: readSettings,
		Trace:    func(w io.Writer) func(percept.Update) { return (&tracer{w: w, format: traceFormats["csv"]}).write },
		Line:     shellLine,
		Renderer: renderer,
	})
}

func readSettings(words []string) (percept.Algorithm, percept.Options, error) {
	var f fitFlags
	f.register(pflag.NewFlagSet("train", pflag.ContinueOnError))
	f.set.StringVar(&f.validation, "validation", "", "") // which train alone has
	if err := f.set.Parse(words); err != nil {
		return nil, f.options, err
	}
	t := task{options: f.options}
	_, err := new(app).settle(&f, &t) // only flags that name a file need more of an app
	return t.algorithm, t.options, err
}
