// Package plugins lists the built-in methods and sources, and lets any program run them with the harness.
package plugins

import (
	"os"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/plugins/methods/control"
	"github.com/keybench/keybench/plugins/methods/distance"
	"github.com/keybench/keybench/plugins/methods/forest"
	"github.com/keybench/keybench/plugins/methods/freetext"
	"github.com/keybench/keybench/plugins/methods/likelihood"
	"github.com/keybench/keybench/plugins/methods/svm"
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

// Methods are the built-in ones.
func Methods() []sdk.Method {
	return []sdk.Method{
		forest.Method(),
		svm.OneClass(),
		distance.MedianVector(),
		distance.Vector(),
		svm.TwoClass(),
		distance.Manhattan(),
		distance.Euclidean(),
		distance.ScaledManhattan(),
		distance.OutlierCount(),
		distance.Mahalanobis(),
		distance.NearestNeighbor(),
		freetext.ITAD(),
		freetext.GunettiPicardi(),
		likelihood.Method(),
		control.ClockOnly(),
		control.KeysOnly(),
	}
}

// Source is a built-in one.
type Source struct {
	sdk.Source
	// Recognizes reports whether it can read the data at a path. It is nil for a generator.
	Recognizes func(path string) bool
}

// Sources are asked in this order whether they recognize the data, so the most general is last.
func Sources() []Source {
	return []Source{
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

// serveCommand is the first argument with which a program starts itself as a built-in plugin.
const serveCommand = "__serve"

// Catalog lists the built-ins. The harness runs each by starting this program again, so main must begin with [ServeIfAsked].
func Catalog() (catalog harness.Catalog, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program := func(name string) launch.Program {
		return launch.Program{Path: self, Args: []string{serveCommand, name}}
	}
	for _, method := range Methods() {
		catalog = append(catalog, harness.Installed{Name: method.Name, Kind: harness.Method, Program: program(method.Name)})
	}
	for _, source := range Sources() {
		catalog = append(catalog, harness.Installed{Name: source.Name, Kind: harness.Source, Program: program(source.Name), Recognizes: source.Recognizes})
	}
	return catalog, nil
}

// ServeIfAsked returns at once, unless the harness has started this process as a built-in. Then it serves that, and exits.
func ServeIfAsked() {
	if len(os.Args) != 3 || os.Args[1] != serveCommand {
		return
	}
	for _, method := range Methods() {
		if method.Name == os.Args[2] {
			sdk.Serve(method)
			os.Exit(0)
		}
	}
	for _, source := range Sources() {
		if source.Name == os.Args[2] {
			sdk.Serve(source.Source)
			os.Exit(0)
		}
	}
}
