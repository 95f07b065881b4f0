package refusal_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

func TestEnginesRefusalNamesItsFieldInTheRequest(t *testing.T) {
	action := []string{"action", "connectFour"}
	for _, c := range []struct {
		err           error
		path          []string
		reason, field string
	}{
		{engines.InvalidAction("column", "no"), action, "INVALID_ACTION", "action.connectFour.column"},
		{engines.InvalidAction("", "no"), action, "INVALID_ACTION", "action"},
		{&engines.Refusal{Reason: "COLUMN_FULL", Message: "no"}, action, "COLUMN_FULL", ""},
		{fmt.Errorf("solve: %w", engines.InvalidConfig("moves", "no")), nil, "INVALID_REQUEST", "moves"},
		{&engines.Refusal{Reason: "COLUMN_FULL", Field: "moves", Message: "no"}, nil, "COLUMN_FULL", "moves"},
	} {
		got, ok := errors.AsType[*refusal.Error](refusal.FromEngine(c.err, c.path...))
		if !ok || got.Reason != c.reason || got.Field != c.field || !strings.HasSuffix(got.Message, "no") {
			t.Errorf("%#v at %v: got %#v, want %s of %q", c.err, c.path, got, c.reason, c.field)
		}
	}
	for _, other := range []error{nil, io.EOF} {
		if got := refusal.FromEngine(other); !errors.Is(got, other) {
			t.Errorf("%v became %v", other, got)
		}
	}
}
