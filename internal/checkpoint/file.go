package checkpoint

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/modelfile"
)

// formatVersion identifies the keys of the identity and the layout of the states,
// which the training loop and the SerializeState methods of the learners define.
// Version 2 has the layout of version 1. They differ in how their fits prepare the data: see config.Options.Format1Rules.
const formatVersion = 2

// HasFormat1 reports whether the file at path is a checkpoint of format 1. Store.Load reports why a file cannot be read.
func HasFormat1(path string) bool {
	fileHeader, _, err := readCheckpointFile(path)
	return err == nil && fileHeader.Version == 1
}

// A header identifies the fit that a checkpoint belongs to.
type header struct {
	Version  int               `json:"checkpoint"`
	Identity map[string]string `json:"identity"` // everything that must be equal for a fit to resume
	Elapsed  time.Duration     `json:"spent"`
	Finished bool              `json:"finished"`
}

// runStates maps the name of each run to its encoded state.
type runStates map[string][]int32

func writeCheckpoint(w io.Writer, fileHeader header, states runStates) error {
	tensors := modelfile.Tensors{}
	for runName, state := range states {
		tensors[runName] = modelfile.Tensor{Shape: []int{len(state)}, Ints: state}
	}
	return modelfile.Write(w, fileHeader, tensors)
}

func readCheckpoint(r io.Reader) (header, runStates, error) {
	var fileHeader header
	tensors, err := modelfile.Read(r, &fileHeader)
	switch {
	case errors.Is(err, modelfile.ErrNotAModel) || err == nil && fileHeader.Version == 0:
		return header{}, nil, diagnostic.Errorf(NotCheckpoint, "the file is not a checkpoint")
	case fileHeader.Version > formatVersion:
		return header{}, nil, diagnostic.Errorf(NewerVersion,
			"the checkpoint has format version %d, but this percept supports at most %d", fileHeader.Version, formatVersion,
		).WithRemedy("upgrade percept")
	case err != nil:
		return header{}, nil, wrapError(Unreadable, "", err)
	}
	states := runStates{}
	for runName, tensor := range tensors {
		states[runName] = tensor.Ints
	}
	return fileHeader, states, nil
}

func readCheckpointFile(path string) (header, runStates, error) {
	file, err := os.Open(path)
	if err != nil {
		return header{}, nil, wrapError(Unreadable, "", err)
	}
	defer file.Close() //nolint:errcheck // the file is read-only
	return readCheckpoint(file)
}
