// Package monaco reads the free-text, keypad and phone datasets of Monaco and Tappert (2018).
package monaco

import (
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/events"
	"github.com/keybench/keybench/plugins/sources/internal/unit"
)

// format leaves the phone's channels to their usual names, since the other two sets have none.
func format(timeUnit string) events.Format {
	return events.Format{
		Unit: timeUnit, OneTable: true,
		Columns: map[string]string{"subject": "user", "session": "session", "key": "keyname", "press": "timepress", "release": "timerelease"},
	}
}

// Source returns the plugin.
func Source() sdk.Source {
	return sdk.Source{
		Name: "monaco", Version: "1",
		Summary: "Free text, a keypad or a phone (Monaco and Tappert 2018)",
		Params:  []sdk.Param{unit.Param("ms")},
		Read: func(request sdk.Request, out sdk.Output) error {
			return format(request.Params.String("unit")).Read(request.Path, out)
		},
	}
}

// Recognizes reports whether the file or folder at path has these datasets' header.
func Recognizes(path string) bool { return format("").Recognizes(path) }
