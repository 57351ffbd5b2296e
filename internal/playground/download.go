package playground

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/percept/percept"
)

func (s *server) download(w http.ResponseWriter, r *http.Request) {
	var file bytes.Buffer
	q, rec, err := s.ask(r)
	if err == nil && (q.Run < 0 || q.Run >= len(rec.Runs)) {
		err = errors.New("there is no such run; add points until the lesson can train")
	}
	if err == nil {
		err = rec.Runs[q.Run].write(r.Context(), &file, r.PathValue("file"), s.command)
	}
	if err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = file.WriteTo(w) // the page may have moved on
}

// write writes one of the files that a run can be downloaded as.
func (r *run) write(ctx context.Context, w *bytes.Buffer, file string, command Command) error {
	training, validation := r.sample.csv(0, r.sample.Training), r.sample.csv(r.sample.Training, len(r.sample.Order))
	lines := func(lines ...string) { w.WriteString(strings.Join(lines, "\n") + "\n") }
	switch file {
	case trainingFile:
		lines(training...)
	case validationFile:
		lines(validation...)
	case "train.sh":
		lines("#!/bin/sh", "set -e", hereDocument(trainingFile, training))
		if r.Validates {
			lines(hereDocument(validationFile, validation))
		}
		lines(r.Command)
	case "points.percept":
		if r.model == nil {
			return errors.New("this run diverged, so it has no model; lower the rate")
		}
		return r.model.Save(w)
	case "trace.csv":
		options := r.options
		options.OnUpdate = command.Trace(w)
		if _, err := r.fit(ctx, options, r.Validates); !errors.Is(err, percept.ErrDiverged) {
			return err
		}
	default:
		return fmt.Errorf("there is no download %q", shown(file))
	}
	return nil
}

// hereDocument returns the shell's words to write a file. Each of its lines has a comma, so none is the end.
func hereDocument(name string, lines []string) string {
	return "cat > " + name + " <<'END'\n" + strings.Join(lines, "\n") + "\nEND"
}
