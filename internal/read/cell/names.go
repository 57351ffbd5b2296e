package cell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Names finds columns by name. It is not safe for concurrent use.
type Names struct {
	list  []string
	exact map[string]int
	// inexact has an index for each of nameKeys, made on first use. Keys that collide map to -1.
	inexact [len(nameKeys)]map[string]int
}

// nameKeys are the functions under which two names match, from the strictest.
var nameKeys = [...]func(string) string{Fold, foldPunctuation}

// foldPunctuation is Fold without the marks that separate words, so that "Bill Length (mm)" equals "bill_length_mm".
// A mark that could be a sign or a decimal point is kept.
func foldPunctuation(name string) string {
	name = Fold(name)
	key := make([]byte, 0, len(name))
	for i := range len(name) {
		isInNumber := i+1 < len(name) && isDigit(name[i+1]) && (i == 0 || isDigit(name[i-1]) || name[i] == '-')
		isSuffix := i+1 == len(name) && name[i] == '-'
		if isInNumber || isSuffix || strings.IndexByte("_-.()[]", name[i]) < 0 {
			key = append(key, name[i])
		}
	}
	return cmp.Or(string(key), name)
}

// NewNames returns an index of the names in list.
func NewNames(list []string) *Names {
	n := &Names{list: list, exact: make(map[string]int, len(list))}
	for i, name := range list {
		n.exact[name] = i
	}
	return n
}

// Has reports whether the name is there, exactly as spelled.
func (n *Names) Has(name string) bool {
	_, ok := n.exact[name]
	return ok
}

// Find returns the index of the exact name or else of the only one that has the same key
// under the first of nameKeys that matches any, and -1 if there is neither.
func (n *Names) Find(name string) int {
	if i, ok := n.exact[name]; ok {
		return i
	} else if len(n.list) == 0 {
		return -1
	}
	for level, computeKey := range nameKeys {
		if n.inexact[level] == nil {
			n.inexact[level] = indexByKey(n.list, computeKey)
		}
		if i, ok := n.inexact[level][computeKey(name)]; ok {
			return i
		}
	}
	return -1
}

func indexByKey(names []string, computeKey func(string) string) map[string]int {
	indices := make(map[string]int, len(names))
	for i, name := range names {
		key := computeKey(name)
		if _, isTaken := indices[key]; isTaken {
			i = -1
		}
		indices[key] = i
	}
	return indices
}

// FindAll returns the indices of those of some names that are there, each once.
func (n *Names) FindAll(names []string) []int {
	var found []int
	for _, name := range names {
		if i := n.Find(name); i >= 0 && !slices.Contains(found, i) {
			found = append(found, i)
		}
	}
	return found
}

// List returns the first few dozen names, for a message.
func List(names []string) string {
	const most = 36
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, Quote(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
