package table

import (
	"errors"
	"strings"
	"testing"
)

func TestJSONLimitIsOnOneValueAndNotOnTheFile(t *testing.T) {
	list := "[" + strings.Repeat(`{"a": 1},`, 20_000) + "{}]"
	for content, want := range map[string]error{list: nil, `{"rows": ` + list + "}": errLargeJSON} {
		rows := jsonRows{line: new(int), limit: 50_000}
		if err := rows.each(strings.NewReader(content), func([]field) error { return nil }); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
