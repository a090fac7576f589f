package main

import (
	"os"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/plugins/sdk"
)

// serveCommand is the hidden command with which this binary starts itself as a built-in plugin.
const serveCommand = "__serve"

func serveBuiltin(name string) (known bool) {
	for _, method := range builtinMethods() {
		if method.Name == name {
			sdk.Serve(method)
			return true
		}
	}
	for _, source := range builtinSources() {
		if source.Name == name {
			sdk.Serve(source.Source)
			return true
		}
	}
	return false
}

// newCatalog lists the built-in plugins, then those in the folders.
func newCatalog(folders []string) (harness.Catalog, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program := func(name string) launch.Program {
		return launch.Program{Path: self, Args: []string{serveCommand, name}}
	}
	var catalog harness.Catalog
	for _, method := range builtinMethods() {
		catalog = append(catalog, harness.Installed{Name: method.Name, Kind: harness.Method, Program: program(method.Name)})
	}
	for _, source := range builtinSources() {
		catalog = append(catalog, harness.Installed{Name: source.Name, Kind: harness.Source, Program: program(source.Name), Recognizes: source.recognizes})
	}
	return catalog.WithFolders(folders)
}
