package diagnostic_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/percept/percept/internal/diagnostic"
)

const (
	innerCode  diagnostic.Code   = "inner"
	outerCode  diagnostic.Code   = "outer"
	seedOption diagnostic.Option = "Options.Seed"
)

var (
	flagRenderer   = diagnostic.Renderer{OptionNames: map[string]string{"Options.Seed": "--seed"}}
	remedyRenderer = diagnostic.Renderer{Remedies: map[diagnostic.Code]string{innerCode: "retry"}}
	errInner       = diagnostic.Errorf(innerCode, "failed %d%%", 5).WithRemedy("change %v", seedOption)
)

func expectText(t *testing.T, actual, expected string) {
	t.Helper()
	if actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestRenderError(t *testing.T) {
	for name, c := range map[string]struct {
		err    error
		format string // of the text, with a verb for the text of errInner
	}{
		"unwrapped":  {err: errInner, format: "%s"},
		"fmt.Errorf": {err: fmt.Errorf("a.csv: %w (twice)", errInner), format: "a.csv: %s (twice)"},
		"Wrapf":      {err: diagnostic.Wrapf(errInner, outerCode, "fold %d", 2), format: "fold 2: %s"},
		"AddRemedy":  {err: diagnostic.AddRemedy(errInner, outerCode, "or wait"), format: "%s; or wait"},
	} {
		t.Run(name, func(t *testing.T) {
			expectText(t, c.err.Error(), fmt.Sprintf(c.format, "failed 5%; change Options.Seed"))
			expectText(t, remedyRenderer.RenderError(c.err).Error(), fmt.Sprintf(c.format, "failed 5%; retry"))
			expectText(t, diagnostic.Renderer{}.RenderError(c.err).Error(), fmt.Sprintf(c.format, "failed 5%"))
			rendered := flagRenderer.RenderError(c.err)
			expectText(t, rendered.Error(), fmt.Sprintf(c.format, "failed 5%; change --seed"))
			expectText(t, flagRenderer.RenderError(rendered).Error(), rendered.Error())
			if !errors.Is(rendered, errInner) || !diagnostic.HasCode(rendered, innerCode) {
				t.Errorf("%v has lost its cause", rendered)
			}
		})
	}
}

func TestRemedyOfCauseIsAddedOnce(t *testing.T) {
	err := diagnostic.Wrapf(diagnostic.Errorf(innerCode, "failed"), outerCode, "fold 2")
	expectText(t, remedyRenderer.RenderError(err).Error(), "fold 2: failed; retry")
}

func TestRenderErrorReturnsOtherErrorsUnchanged(t *testing.T) {
	for _, err := range []error{nil, io.EOF} {
		if rendered := flagRenderer.RenderError(err); rendered != err {
			t.Errorf("got %v, expected %v", rendered, err)
		}
	}
}

func TestMessageKeepsGoNameOfUnmappedOption(t *testing.T) {
	err := diagnostic.SettingErrorf("%v requires %v", seedOption, diagnostic.Option("Options.Rows"))
	expectText(t, flagRenderer.RenderError(err).Error(), "--seed requires Options.Rows")
}

func TestHasCodeSearchesCauses(t *testing.T) {
	err := diagnostic.Wrapf(errInner, outerCode, "fold 2")
	for code, expected := range map[diagnostic.Code]bool{outerCode: true, innerCode: true, diagnostic.InvalidSetting: false} {
		if diagnostic.HasCode(err, code) != expected {
			t.Errorf("HasCode(%s) is not %v", code, expected)
		}
	}
}

func TestRenderDiagnostic(t *testing.T) {
	for _, c := range []struct {
		diagnostic                   diagnostic.Diagnostic
		goText, flagText, noFlagText string
	}{
		{
			diagnostic: diagnostic.Warningf(outerCode, "unstable").WithRemedy("change %v", seedOption),
			goText:     "warning: unstable; change Options.Seed",
			flagText:   "warning: unstable; change --seed",
			noFlagText: "warning: unstable",
		},
		{
			diagnostic: diagnostic.Infof(outerCode, "shuffled").WithOverride(seedOption).WithPrefix("100%.csv: "),
			goText:     "100%.csv: shuffled (Options.Seed overrides this)",
			flagText:   "100%.csv: shuffled (--seed overrides this)",
			noFlagText: "100%.csv: shuffled",
		},
		{
			diagnostic: diagnostic.Infof(outerCode, "skipped: %v", errInner),
			goText:     "skipped: failed 5%; change Options.Seed",
			flagText:   "skipped: failed 5%; change --seed",
			noFlagText: "skipped: failed 5%",
		},
	} {
		expectText(t, c.diagnostic.String(), c.goText)
		expectText(t, flagRenderer.RenderDiagnostic(c.diagnostic), c.flagText)
		expectText(t, diagnostic.Renderer{}.RenderDiagnostic(c.diagnostic), c.noFlagText)
	}
}

func TestQuoteListCountsOmittedNames(t *testing.T) {
	expectText(t, diagnostic.QuoteList([]string{"a", "b"}), `"a", "b"`)
	expectText(t, diagnostic.QuoteListUpTo([]string{"a", "b", "c"}, 1), `"a" and 2 more`)
}
