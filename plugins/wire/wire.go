// Package wire holds the gRPC contracts between keybench and its plugins, and the packing of arrays.
package wire

//go:generate protoc --go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative keybench.proto

import "github.com/hashicorp/go-plugin"

// The versions of the two contracts.
const (
	MethodContract = 1
	SourceContract = 1
)

// DigestsSuffix ends those of a method's claims, of what it was pretrained or tuned on, that name one of its files.
const DigestsSuffix = ".digests"

// MaxMessage is the most bytes that either side accepts in one message.
const MaxMessage = 256 << 20

// Window is the flow-control window. A fixed one spares gRPC from probing a local socket's bandwidth.
const Window = 16 << 20

// Buffer is how many bytes go to the socket at once. Each write wakes the other process, so most messages should take one.
const Buffer = 128 << 10

// Handshake is what a plugin and keybench agree on before any call.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "KEYBENCH_PLUGIN_COOKIE",
	MagicCookieValue: "keystroke-dynamics",
}
