// Package keybench is a benchmark for keystroke-dynamics authentication. Plugins are written with
// [github.com/keybench/keybench/plugins/sdk], and Go programs run them with
// [github.com/keybench/keybench/harness].
package keybench

import "embed"

// GoSDK is the source of the packages that a Go plugin needs, which "keybench new go" writes beside one.
//
//go:embed plugins/sdk/*.go plugins/wire/*.go plugins/params/*.go internal/suggest/*.go
var GoSDK embed.FS
