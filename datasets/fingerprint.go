package datasets

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// fingerprint hashes the content. Stored baselines depend on these exact bytes: never change them.
func (d *Dataset) fingerprint() string {
	hash := sha256.New()
	var buffer []byte
	number := func(n int) { buffer = binary.AppendUvarint(buffer, uint64(n)) }
	text := func(s string) { number(len(s)); buffer = append(buffer, s...) }
	array := func(values any) { buffer, _ = binary.Append(buffer, binary.LittleEndian, values) } // fixed-size elements never fail

	number(len(d.KeyNames))
	for _, name := range d.KeyNames {
		text(name)
	}
	for i := range d.Recordings {
		r := &d.Recordings[i]
		text(r.Subject)
		text(r.Keyboard)
		text(r.Session)
		text(r.Sample)
		number(r.Len())
		for j, key := range r.Keys {
			buffer = binary.LittleEndian.AppendUint16(buffer, key)
			buffer = binary.LittleEndian.AppendUint64(buffer, uint64(r.Press[j]))
			buffer = binary.LittleEndian.AppendUint64(buffer, uint64(r.Release[j]))
		}
		number(len(r.Channels))
		for _, name := range ChannelNames {
			if values, has := r.Channels[name]; has {
				text(name)
				array(values)
			}
		}
		if len(buffer) > 16<<10 || i == len(d.Recordings)-1 { // a short recording is not worth a call
			hash.Write(buffer)
			buffer = buffer[:0]
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}
