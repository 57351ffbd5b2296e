package diagnostic

import (
	"fmt"
	"testing"
)

func TestPortableErrorKeepsTextCodeAndOptions(t *testing.T) {
	cause := Errorf("test", "%s is 100%%", Option("Options.A")).WithRemedy("set %s", Option("Options.B"))
	original := fmt.Errorf("fold 2: %w", cause)
	restored := NewPortableError(original).Restore()
	if restored.Error() != original.Error() || !HasCode(restored, "test") {
		t.Errorf("got %q with the code %q, expected %q", restored, restored.Code, original)
	}
	renderer := Renderer{OptionNames: map[string]string{"Options.A": "a", "Options.B": "b"}}
	if text := renderer.RenderError(restored).Error(); text != "fold 2: a is 100%; set b" {
		t.Errorf("got %q", text)
	}
}
