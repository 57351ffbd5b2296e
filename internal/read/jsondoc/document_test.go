package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/internal/read/jsondoc"
)

func parse(t *testing.T, text string, arrayDepth int) jsondoc.Value {
	t.Helper()
	value, err := new(jsondoc.Document).Parse(text, arrayDepth)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func TestNumbersKeepTheirSpelling(t *testing.T) {
	for _, number := range strings.Fields("1 -2.5e3 12345678901234567890 NaN nan -Inf +inf +1 .5 5. 007 2024-01-31 -Infinity") {
		value := parse(t, `{"x": `+number+`, "y": 0}`, 0).Get("x")
		expected := strings.TrimSuffix(number, "inity")
		if value.Kind() != jsontext.KindNumber || string(value.Raw()) != expected {
			t.Errorf("%s: got the %v %s, expected the number %s", number, value.Kind(), value.Raw(), expected)
		}
	}
}

func TestTextDecodesValidEscapesAndKeepsInvalidOnes(t *testing.T) {
	for quoted, expected := range map[string]string{
		`"\"\\\/\b\f\n\r\t"`:   "\"\\/\b\f\n\r\t",
		`"\u00e9\ud83d\ude00"`: "é😀",
		`"C:\data\é"`:          `C:\data\é`,
		`"\ud83d, \u12"`:       `\ud83d, \u12`,
		"\"a\tb\\\\\"":         "a\tb\\",
		`"\q Infinity"`:        `\q Infinity`,
		"7":                    "",
	} {
		if got := parse(t, quoted, 0).Text(); got != expected {
			t.Errorf("%s: got %q, expected %q", quoted, got, expected)
		}
	}
}

func TestParseRejectsInvalidJSON(t *testing.T) {
	var document jsondoc.Document
	for _, text := range []string{
		"", " ", `{"a": 1`, `{"a": "b`, `"\"`, `{"a" 1}`, `{a: 1}`, `{NaN: 1}`, `{"a": 1,}`, `[1 NaN]`, `[1,]`, `[1}`, `[-]`,
		`[None]`, `{} {}`, "\"\xff\"", strings.Repeat("[", 20_000),
	} {
		if _, err := document.Parse(text, 1); !errors.Is(err, jsondoc.ErrInvalid) {
			t.Errorf("%.20q: got %v, expected ErrInvalid", text, err)
		}
	}
}

func TestArraysAreIndexedToArrayDepth(t *testing.T) {
	root := parse(t, "\ufeff"+`{"a": [{"b": [[1, NaN], ["] \"", null]]}, 2], "a": 3}`, 2)
	elements := slices.Collect(root.Get("a").Elements())
	if len(elements) != 2 || root.Get("absent").Get("b").IsSet() {
		t.Fatalf("got %d elements, expected 2, or an absent key is set", len(elements))
	}
	deep := elements[0].Get("b")
	if count := len(slices.Collect(deep.Elements())); count > 0 {
		t.Errorf("an array below arrayDepth has %d indexed elements", count)
	}
	const expectedTokens = `1|NaN|"] \""|null`
	if got := bytes.Join(slices.Collect(deep.Flatten()), []byte("|")); string(got) != expectedTokens {
		t.Errorf("Flatten gave %s, expected %s", got, expectedTokens)
	}
	const expectedText = `[[1,NaN],["] \"",null]]`
	if got := deep.AppendCompact(nil); string(got) != expectedText {
		t.Errorf("AppendCompact gave %s, expected %s", got, expectedText)
	}
}

// FuzzStandardJSON compares with encoding/json, both before and after a text that turns masking on.
func FuzzStandardJSON(f *testing.F) {
	f.Add(`{"a": [1, {"b": "\\\" é"}], "c": null}`)
	f.Add(`"\u00e9\n"`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, previous := range []string{"1", "NaN"} {
			var document jsondoc.Document
			_, _ = document.Parse(previous, 0)
			value, err := document.Parse(text, 2)
			if err == nil {
				_ = value.Text() // must not panic, even if text is not standard
			}
			if !jsontext.Value(text).IsValid() {
				continue
			}
			var expected bytes.Buffer
			_ = json.Compact(&expected, []byte(text))
			if got := value.AppendCompact(nil); err != nil || !bytes.Equal(got, expected.Bytes()) {
				t.Errorf("got %s and the error %v, expected %s", got, err, &expected)
			}
			var decoded string
			if json.Unmarshal([]byte(text), &decoded) == nil && value.Text() != decoded {
				t.Errorf("got %q, expected %q", value.Text(), decoded)
			}
		}
	})
}
