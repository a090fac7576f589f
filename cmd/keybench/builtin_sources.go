package main

import (
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/aalto"
	"github.com/keybench/keybench/plugins/sources/abm"
	"github.com/keybench/keybench/plugins/sources/cmu"
	"github.com/keybench/keybench/plugins/sources/events"
	"github.com/keybench/keybench/plugins/sources/meu"
	"github.com/keybench/keybench/plugins/sources/mobikey"
	"github.com/keybench/keybench/plugins/sources/monaco"
	"github.com/keybench/keybench/plugins/sources/nislab"
)

// defaultSource runs when the user names neither a source nor data.
const defaultSource = "abm"

type builtinSource struct {
	sdk.Source
	recognizes func(path string) bool
}

// builtinSources are asked in this order whether they recognize the data, so the most general is last.
func builtinSources() []builtinSource {
	return []builtinSource{
		{abm.Source(), nil},
		{cmu.Source(), cmu.Recognizes},
		{aalto.Source(), aalto.Recognizes},
		{mobikey.Source(), mobikey.Recognizes},
		{meu.Source(), meu.Recognizes},
		{monaco.Source(), monaco.Recognizes},
		{nislab.Source(), nislab.Recognizes},
		{events.Source(), events.Recognizes},
	}
}
