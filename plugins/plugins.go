// Package plugins holds the source of the Go SDK, which "keybench new go" writes beside a new plugin.
package plugins

import "embed"

// GoSDK holds the packages that a Go plugin needs from this module.
//
//go:embed sdk/*.go wire/*.go params/*.go
var GoSDK embed.FS
