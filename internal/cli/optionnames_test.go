package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/serve"
	"github.com/percept/percept/tune"
)

// optionsWithoutFlag are the Go options that a message may name although no flag sets them.
var optionsWithoutFlag = []string{"Options.Rows", "data.Options.Formats", "tune.Folds.Detailed"}

// optionStructs are the types whose fields are options, by the name that a diagnostic.Option gives them.
var optionStructs = map[string]reflect.Type{
	"Options":       reflect.TypeFor[percept.Options](),
	"Auto":          reflect.TypeFor[percept.Auto](),
	"Network":       reflect.TypeFor[percept.Network](),
	"Backprop":      reflect.TypeFor[percept.Backprop](),
	"LinearUnit":    reflect.TypeFor[percept.LinearUnit](),
	"Perceptron":    reflect.TypeFor[percept.Perceptron](),
	"data.Options":  reflect.TypeFor[data.Options](),
	"serve.Options": reflect.TypeFor[serve.Options](),
	"tune.Folds":    reflect.TypeFor[tune.Folds](),
	"tune.Search":   reflect.TypeFor[tune.Search](),
}

// optionPattern matches a whole option, with or without a value. Its groups are the struct and the field.
var optionPattern = regexp.MustCompile(`^((?:[a-z]+\.)?[A-Z]\w*)\.([A-Z]\w*)(?:\[\w+\])?(?: = \S+)?$`)

// A stringLiteral is a string literal in the module's source.
type stringLiteral struct {
	position    token.Position
	value       string
	typedOption bool // it is converted to diagnostic.Option, or declared with that type
}

// listStringLiterals returns the literals of every Go file of the module that is not a test, whatever its build tags.
func listStringLiterals(t *testing.T) (literals []stringLiteral) {
	t.Helper()
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err == nil {
			literals = append(literals, parseStringLiterals(t, name, source)...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return literals
}

func parseStringLiterals(t *testing.T, name string, source []byte) (literals []stringLiteral) {
	t.Helper()
	fileSet := token.NewFileSet()
	file, err := parser.ParseFile(fileSet, name, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var typedOptions []ast.Expr
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if isOptionType(node.Fun) {
				typedOptions = append(typedOptions, node.Args...)
			}
		case *ast.ValueSpec:
			if isOptionType(node.Type) {
				typedOptions = append(typedOptions, node.Values...)
			}
		case *ast.BasicLit:
			if value, err := strconv.Unquote(node.Value); err == nil && node.Kind == token.STRING {
				literals = append(literals, stringLiteral{
					position:    fileSet.Position(node.Pos()),
					value:       value,
					typedOption: slices.Contains(typedOptions, ast.Expr(node)),
				})
			}
		}
	}
	return literals
}

func isOptionType(expression ast.Expr) bool {
	return expression != nil && types.ExprString(expression) == "diagnostic.Option"
}

// listFlags returns the set of the flags of all subcommands, each with its leading dashes.
func listFlags() map[string]bool {
	flags := map[string]bool{}
	root := new(app).newRootCommand()
	for _, command := range append(root.Commands(), root) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) { flags["--"+flag.Name] = true })
	}
	return flags
}

func TestLibraryLiteralsNameNoFlag(t *testing.T) {
	frontEndPattern := regexp.MustCompile(`^(bench|cmd|examples|internal/cli|internal/playground)/`)
	flagPattern := regexp.MustCompile(`--(%[sv]|[a-z][a-z0-9-]*)`)
	flags := listFlags()
	for _, literal := range listStringLiterals(t) {
		if frontEndPattern.MatchString(literal.position.Filename) {
			continue
		}
		for _, match := range flagPattern.FindAllString(literal.value, -1) {
			if flags[match] || strings.HasPrefix(match, "--%") {
				t.Errorf("%v names the flag %s; pass a diagnostic.Option instead", literal.position, match)
			}
		}
	}
}

// TestEveryOptionLiteralHasAFlag also finds, by their form, the literals that are converted to diagnostic.Option implicitly.
func TestEveryOptionLiteralHasAFlag(t *testing.T) {
	for _, literal := range listStringLiterals(t) {
		groups := optionPattern.FindStringSubmatch(literal.value)
		isOption := literal.typedOption || groups != nil && optionStructs[groups[1]] != nil
		if isOption && optionNames[literal.value] == "" && !slices.Contains(optionsWithoutFlag, literal.value) {
			t.Errorf("%v: add %s to directOptionNames or optionsWithoutFlag", literal.position, literal.value)
		}
	}
}

func TestOptionNamesMapExistingFieldsToExistingFlags(t *testing.T) {
	flags := listFlags()
	for option, name := range optionNames {
		if flag, _, _ := strings.Cut(name, " "); !flags[flag] {
			t.Errorf("%s maps to %s, which is not a flag", option, flag)
		}
	}
	for _, option := range slices.AppendSeq(slices.Clone(optionsWithoutFlag), maps.Keys(optionNames)) {
		groups := optionPattern.FindStringSubmatch(option)
		if groups == nil || optionStructs[groups[1]] == nil {
			t.Errorf("%s is not a field of one of optionStructs", option)
		} else if _, found := optionStructs[groups[1]].FieldByName(groups[2]); !found {
			t.Errorf("%s has no field %s", groups[1], groups[2])
		}
	}
}

// TestBatchErrorsAreRenderedBeforeTheFit guards the text that percept.FitBatches sends to other ranks.
func TestBatchErrorsAreRenderedBeforeTheFit(t *testing.T) {
	a := &app{ctx: t.Context()}
	sources := []data.Source{{Name: "t.csv", Reader: strings.NewReader("a,b\n")}}
	_, err := a.inBackground(data.ReadBatches(sources, data.Batching{Whole: 1 << 20}))()
	if !diagnostic.HasCode(err, readcode.OnlyHeader) || !strings.HasSuffix(err.Error(), "--header no") {
		t.Errorf("got %v, expected the code %s and a remedy with --header no", err, readcode.OnlyHeader)
	}
}
