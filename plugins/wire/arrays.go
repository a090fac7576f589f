package wire

import (
	"encoding/binary"
	"errors"
	"slices"
	"unsafe"
)

// Number is an element of a packed array, which is little-endian.
type Number interface {
	uint16 | uint32 | int32 | int64 | float64
}

// packedInMemory says that this CPU holds arrays as the contract packs them, so that they need no conversion.
var packedInMemory = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// Pack packs values. The result may share their memory.
func Pack[T Number](values []T) []byte {
	if packedInMemory {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
	}
	packed, _ := binary.Append(nil, binary.LittleEndian, values) // every Number has a fixed size
	return packed
}

// Append packs values onto the end of packed.
func Append[T Number](packed []byte, values []T) []byte { return append(packed, Pack(values)...) }

// Unpack reverses Pack, and ignores an incomplete last element. The result may share packed's memory.
func Unpack[T Number](packed []byte) []T {
	size, start := unsafe.Sizeof(T(0)), unsafe.Pointer(unsafe.SliceData(packed))
	count := len(packed) / int(size)
	if packedInMemory && count > 0 && uintptr(start)%size == 0 {
		return unsafe.Slice((*T)(start), count)
	}
	values := make([]T, count)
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

// Emptied returns a message with no keystrokes that reuses the memory of k, which may be nil or have been sent.
// gRPC has copied a message by the time that sending returns, as long as nothing traces the calls.
func (k *Keystrokes) Emptied() *Keystrokes {
	return &Keystrokes{
		Lengths: k.GetLengths()[:0], Keys: k.GetKeys()[:0], Press: k.GetPress()[:0], Release: k.GetRelease()[:0],
		Channels: map[string][]byte{},
	}
}
