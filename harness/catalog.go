package harness

import "github.com/keybench/keybench/internal/plugin"

type (
	// Catalog lists the plugins that can be found by name. Earlier entries win.
	Catalog = plugin.Catalog
	// Installed is one of them.
	Installed = plugin.Installed
)

// The kinds of plugin. AnyKind finds either.
const (
	Method  = plugin.Method
	Source  = plugin.Source
	AnyKind = plugin.AnyKind
)
