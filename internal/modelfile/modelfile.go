// Package modelfile is the format of a saved model: a safetensors file whose
// metadata holds a format version, a checksum and a description in JSON.
package modelfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/nlpodyssey/safetensors"

	"github.com/percept/percept/internal/numeric"
)

// Version is the format that this release writes, and the newest that it reads.
const Version = 2

const (
	formatName     = "percept"
	maxHeaderBytes = 100_000_000 // the limit of safetensors
	prefixBytes    = 9           // the header's length and its opening brace
)

// The checksum is the SHA-256 of the whole file, with zeroChecksum in the checksum's position.
var zeroChecksum = strings.Repeat("0", 2*sha256.Size)

// The reasons for which Read rejects a file.
var (
	ErrNotAModel    = errors.New("this is not a percept model")
	ErrTruncated    = errors.New("the model file is cut short")
	ErrChecksum     = errors.New("the model file was altered or damaged: its checksum does not match")
	ErrNewerVersion = errors.New("the model file has a newer format")
	ErrMalformed    = errors.New("the model file is malformed")
)

// Write writes a file. The same arguments give the same bytes.
func Write(w io.Writer, description any, tensors Tensors) error {
	text, err := json.Marshal(description)
	if err != nil {
		return err
	}
	views := map[string]safetensors.TensorView{}
	for name, tensor := range tensors {
		if views[name], err = encodeTensor(tensor); err != nil {
			return err
		}
	}
	file, err := safetensors.Serialize(views, map[string]string{
		"format": formatName, "version": strconv.Itoa(Version), "checksum": zeroChecksum, "model": string(text),
	})
	if err != nil {
		return err
	}
	if size := binary.LittleEndian.Uint64(file); size > maxHeaderBytes {
		return fmt.Errorf("the model's columns take %d bytes to describe, past the limit of %d", size, maxHeaderBytes)
	}
	sum := sha256.Sum256(file)
	hex.Encode(findChecksum(file), sum[:])
	_, err = w.Write(file)
	return err
}

// findChecksum returns the bytes of file that hold its checksum, or nil.
// Quotes within the description are escaped, so nothing there matches the key.
func findChecksum(file []byte) []byte {
	if _, rest, _ := bytes.Cut(file, []byte(`"checksum":"`)); len(rest) >= len(zeroChecksum) {
		return rest[:len(zeroChecksum)]
	}
	return nil
}

// Sniff reports whether a file that starts with prefix may be a model, in this format or in ONNX.
func Sniff(prefix []byte) bool { return isSafetensors(prefix) || IsONNX(prefix) }

func isSafetensors(prefix []byte) bool {
	return len(prefix) >= prefixBytes && prefix[8] == '{' && binary.LittleEndian.Uint64(prefix) <= maxHeaderBytes
}

// IsONNX reports whether a file starts as ONNX files do: with a small version number in
// protobuf's field 1, and then the producer's name, the graph or an operator set.
func IsONNX(prefix []byte) bool {
	if len(prefix) < 3 || isSafetensors(prefix) {
		return false
	}
	return prefix[0] == 1<<3 && prefix[1] < 32 && slices.Contains([]byte{2<<3 | 2, 7<<3 | 2, 8<<3 | 2}, prefix[2])
}

// Read verifies a file, unmarshals its description and returns its tensors.
func Read(r io.Reader, description any) (Tensors, error) {
	file, err := readFile(r)
	if err != nil {
		return nil, err
	}
	text, err := verifyFile(file)
	if err != nil {
		return nil, err
	}
	contents, err := safetensors.Deserialize(file)
	if err == nil {
		err = json.Unmarshal([]byte(text), description)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	tensors := Tensors{}
	for _, named := range contents.Tensors() {
		if tensors[named.Name], err = decodeTensor(named.TensorView); err != nil {
			return nil, fmt.Errorf("%w: tensor %q: %w", ErrMalformed, named.Name, err)
		}
	}
	return tensors, nil
}

// readFile returns all of r, unless its first bytes show another format.
func readFile(r io.Reader) ([]byte, error) {
	var prefix bytes.Buffer
	byteCount, err := io.CopyN(&prefix, r, prefixBytes)
	switch {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%w: it has only %d bytes", ErrTruncated, byteCount)
	case err != nil:
		return nil, err
	case IsONNX(prefix.Bytes()):
		return nil, fmt.Errorf("%w but an ONNX file; read it with onnx.Import", ErrNotAModel)
	case !isSafetensors(prefix.Bytes()):
		return nil, fmt.Errorf("%w, or its first bytes were altered", ErrNotAModel)
	}
	return io.ReadAll(io.MultiReader(&prefix, r))
}

// verifyFile checks the format name, version, length and checksum of file, and returns its description.
func verifyFile(file []byte) (description string, err error) {
	headerEnd := 8 + binary.LittleEndian.Uint64(file)
	var header map[string]struct {
		Format, Version, Model string
		Offsets                [2]uint64 `json:"data_offsets"`
	}
	if headerEnd <= uint64(len(file)) && json.Unmarshal(file[8:headerEnd], &header) != nil {
		return "", ErrChecksum
	}
	expectedSize := headerEnd
	for _, tensor := range header {
		expectedSize = max(expectedSize, headerEnd+tensor.Offsets[1])
	}
	metadata := header["__metadata__"]
	version, _ := strconv.Atoi(metadata.Version)
	checksum := findChecksum(file)
	switch {
	case header != nil && metadata.Format != formatName && checksum == nil:
		return "", ErrNotAModel
	case version > Version:
		return "", fmt.Errorf("%w: version %d, and this percept reads up to %d; upgrade percept",
			ErrNewerVersion, version, Version)
	case expectedSize > uint64(len(file)):
		return "", fmt.Errorf("%w: it has %d bytes of at least %d", ErrTruncated, len(file), expectedSize)
	}
	stored := string(checksum)
	copy(checksum, zeroChecksum)
	if sum := sha256.Sum256(file); hex.EncodeToString(sum[:]) != stored {
		return "", ErrChecksum
	}
	return metadata.Model, nil
}

func encodeTensor(tensor Tensor) (safetensors.TensorView, error) {
	dataType, values := safetensors.F32, any(tensor.Floats)
	if tensor.Ints != nil {
		dataType, values = safetensors.I32, tensor.Ints
	}
	raw, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		return safetensors.TensorView{}, err
	}
	return safetensors.NewTensorView(dataType, numeric.Convert[uint64](tensor.Shape), raw)
}

func decodeTensor(view safetensors.TensorView) (tensor Tensor, err error) {
	tensor.Shape = numeric.Convert[int](view.Shape())
	switch count := len(view.Data()) / 4; view.DType() {
	case safetensors.F32:
		tensor.Floats = make([]float32, count)
		_, err = binary.Decode(view.Data(), binary.LittleEndian, tensor.Floats)
	case safetensors.I32:
		tensor.Ints = make([]int32, count)
		_, err = binary.Decode(view.Data(), binary.LittleEndian, tensor.Ints)
	default:
		err = fmt.Errorf("its type is %v", view.DType())
	}
	return tensor, err
}
