package percept_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/modelfile"
)

func smallModel(tb testing.TB, a percept.Algorithm) []byte {
	return saved(must(percept.Fit(tb.Context(), penguins(), "species", a, percept.Options{Epochs: 1, Rows: []int{0, 1, 3, 200, 201, 300, 301}})))
}

func TestAModelComesBackFromItsFile(t *testing.T) {
	file, path := smallModel(t, percept.Perceptron{}), filepath.Join(t.TempDir(), "m.percept")
	assertEqual(t, "saving", must(percept.Load(bytes.NewReader(file))).SaveFile(path), nil)
	assertEqual(t, "bytes", string(saved(must(percept.LoadFile(path)))), string(file))
	_, err := percept.LoadFile("examples/penguins.csv")
	assertErrorIs(t, err, modelfile.ErrNotAModel)
	assertFails(t, err, "penguins.csv")
}

// sign gives a file the checksum that fits it, so that what is behind the checksum gets tested.
func sign(file []byte) []byte {
	if _, rest, _ := bytes.Cut(file, []byte(`"checksum":"`)); len(rest) >= 64 {
		copy(rest, strings.Repeat("0", 64))
		sum := sha256.Sum256(file)
		hex.Encode(rest, sum[:])
	}
	return file
}

// use loads a file and, if that works, uses the model. It reports whether it did.
func use(tb testing.TB, file []byte) bool {
	m, err := percept.Load(bytes.NewReader(sign(bytes.Clone(file))))
	if err == nil {
		_, _ = m.Predict(adelie())
		_, _ = m.Evaluate(tb.Context(), penguins(), 0, 200)
		m.Info()
		m.Weights()
	}
	return err == nil
}

var fileKinds = []percept.Algorithm{percept.Network{Hidden: []int{2}}, percept.Perceptron{Kernel: percept.RBF}}

func TestAMalformedFileNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, a := range fileKinds {
		file, refused := smallModel(t, a), 0
		if !use(t, file) {
			t.Fatal("the file itself does not load")
		}
		for i := range 8 + binary.LittleEndian.Uint64(file) {
			if changed := bytes.Clone(file); i > 8 && strings.ContainsRune(":[,", rune(file[i-1])) {
				if changed[i] = "0129-"[random.IntN(5)]; !use(t, changed) {
					refused++
				}
			}
		}
		if refused == 0 {
			t.Error("no change was refused")
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, a := range fileKinds {
		f.Add(smallModel(f, a))
	}
	f.Fuzz(func(t *testing.T, file []byte) { use(t, file) })
}
