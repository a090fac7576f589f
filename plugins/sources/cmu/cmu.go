// Package cmu reads the benchmark of Killourhy and Maxion (DSN 2009), and other tables with its columns.
package cmu

import (
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/internal/wide"
)

var format = wide.Format{Subject: "subject", Session: "sessionIndex", Sample: "rep", Hold: "H.", PressToPress: "DD.", Flight: "UD."}

// Source returns the plugin.
func Source() sdk.Source {
	return sdk.Source{
		Name: "cmu", Version: "1",
		Summary: "The CMU password benchmark (Killourhy and Maxion 2009)",
		Params:  wide.Params("s"),
		Read:    format.Read,
	}
}

// Recognizes reports whether the file or folder at path has this dataset's header.
func Recognizes(path string) bool { return format.Recognizes(path) }
