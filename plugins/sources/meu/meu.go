// Package meu reads the MEU-Mobile dataset of Al-Obaidi and Al-Jarrah (2016), as a workbook or CSV.
package meu

import (
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/internal/wide"
)

func format() wide.Format {
	return wide.Format{
		Subject: "Subject", Hold: "Hold ", PressToPress: "DD ", Flight: "UD ",
		Channels: map[string]string{"Pressure ": "pressure", "Size ": "size"},
	}
}

// Source returns the plugin.
func Source() sdk.Source {
	return sdk.Source{
		Name: "meu-mobile", Version: "1",
		Summary: "A password on a tablet, with pressure and size (Al-Obaidi and Al-Jarrah 2016)",
		Params:  wide.Params("ms"),
		Read:    format().Read,
	}
}

// Recognizes reports whether the file or folder at path has this dataset's header.
func Recognizes(path string) bool { return format().Recognizes(path) }
