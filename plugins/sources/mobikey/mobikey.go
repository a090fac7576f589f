// Package mobikey reads the MOBIKEY dataset of Antal and Nemes (2016).
package mobikey

import (
	"strconv"

	"github.com/keybench/keybench/datasets/keys"
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/events"
)

// format leaves the channels to their usual names. DeviceId is an Android build, not a keyboard.
func format(passwordType int) events.Format {
	return events.Format{
		Unit: "ms", OnlyColumn: "PasswordType", OnlyValue: strconv.Itoa(passwordType),
		Columns: map[string]string{
			"subject": "UserId", "session": "SessionId", "sample": "Repetition",
			"key": "Key", "press": "DownTime", "release": "UpTime",
		},
		// On Android, Del erases backward.
		Keys: map[string]string{"Del": keys.Backspace, "Shift↑": keys.Shift, "Shift↓": keys.Shift},
	}
}

// Source returns the plugin.
func Source() sdk.Source {
	return sdk.Source{
		Name: "mobikey", Version: "1",
		Summary: "Three passwords on a tablet, with pressure and size (Antal and Nemes 2016)",
		Params:  []sdk.Param{sdk.Int("password", 1, "which password to read, by its PasswordType").Between(0, 2)},
		Read: func(request sdk.Request, out sdk.Output) error {
			return format(request.Params.Int("password")).Read(request.Path, out)
		},
	}
}

// Recognizes reports whether the file or folder at path has this dataset's header.
func Recognizes(path string) bool { return format(0).Recognizes(path) }
