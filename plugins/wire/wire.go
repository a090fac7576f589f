// Package wire holds the gRPC contracts between keybench and its plugins, and the packing of arrays.
package wire

//go:generate protoc --go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative keybench.proto

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/hashicorp/go-plugin"
)

// The versions of the two contracts.
const (
	MethodContract = 1
	SourceContract = 1
)

// MaxMessage is the most bytes that either side accepts in one message.
const MaxMessage = 256 << 20

// Window is the flow-control window. A fixed one spares gRPC from probing a local socket's bandwidth.
const Window = 16 << 20

// Handshake is what a plugin and keybench agree on before any call.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "KEYBENCH_PLUGIN_COOKIE",
	MagicCookieValue: "keystroke-dynamics",
}

// Number is an element of a packed array.
type Number interface {
	uint16 | uint32 | int32 | int64 | float64
}

// Append packs values onto the end of packed.
func Append[T Number](packed []byte, values []T) []byte {
	packed, _ = binary.Append(packed, binary.LittleEndian, values) // every Number has a fixed size
	return packed
}

// Unpack reverses Append. It ignores an incomplete last element.
func Unpack[T Number](packed []byte) []T {
	values := make([]T, len(packed)/binary.Size(T(0)))
	_, _ = binary.Decode(packed, binary.LittleEndian, values) // values is sized to fit
	return values
}

// Sequence is the keystrokes of one recording or attempt, a column a field.
type Sequence struct {
	Keys           []uint16
	Press, Release []int64
	Channels       map[string][]float64
}

// Split calls each with every sequence of the message, in order.
func (k *Keystrokes) Split(each func(i int, s Sequence)) error {
	lengths, keys := Unpack[uint32](k.GetLengths()), Unpack[uint16](k.GetKeys())
	press, release := Unpack[int64](k.GetPress()), Unpack[int64](k.GetRelease())
	total := 0
	for _, n := range lengths {
		total += int(n)
	}
	even := len(keys) == total && len(press) == total && len(release) == total
	channels := make(map[string][]float64, len(k.GetChannels()))
	for name, packed := range k.GetChannels() {
		channels[name] = Unpack[float64](packed)
		even = even && len(channels[name]) == total
	}
	if !even {
		return errors.New("the keystroke arrays differ in length")
	}
	from := 0
	for i, n := range lengths {
		to := from + int(n)
		s := Sequence{Keys: slices.Clip(keys[from:to]), Press: slices.Clip(press[from:to]), Release: slices.Clip(release[from:to])}
		if len(channels) > 0 {
			s.Channels = make(map[string][]float64, len(channels))
			for name, values := range channels {
				s.Channels[name] = slices.Clip(values[from:to])
			}
		}
		each(i, s)
		from = to
	}
	return nil
}
