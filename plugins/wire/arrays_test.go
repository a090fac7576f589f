package wire

import (
	"bytes"
	"slices"
	"testing"
)

func TestArraysAreLittleEndianAtAnyAlignment(t *testing.T) {
	defer func(native bool) { packedInMemory = native }(packedInMemory)
	values, want := []int32{1, -2}, []byte{1, 0, 0, 0, 0xfe, 0xff, 0xff, 0xff}
	for _, packedInMemory = range []bool{packedInMemory, false} {
		for offset := range 4 {
			packed := Append(make([]byte, offset, 64), values)[offset:]
			if got := Unpack[int32](append(packed, 9)); !bytes.Equal(packed, want) || !slices.Equal(got, values) {
				t.Errorf("at offset %d: packed %v, unpacked %v", offset, packed, got)
			}
		}
		if len(Pack[float64](nil))+len(Unpack[float64](nil)) != 0 {
			t.Error("nothing became something")
		}
	}
}
