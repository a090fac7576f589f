package scorefile

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
)

// fingerprint hashes who was tried against whom with which probe, and no score.
// Stored baselines depend on the exact bytes that it is given: never change them.
type fingerprint struct {
	hash   hash.Hash
	buffer []byte
}

func newFingerprint(kind string) *fingerprint {
	f := &fingerprint{hash: sha256.New()}
	f.text(kind)
	return f
}

func (f *fingerprint) number(n int) {
	if f.buffer = binary.AppendUvarint(f.buffer, uint64(n)); len(f.buffer) > 32<<10 {
		f.flush()
	}
}

func (f *fingerprint) text(s string) {
	f.number(len(s))
	f.buffer = append(f.buffer, s...)
}

func (f *fingerprint) flush() {
	f.hash.Write(f.buffer)
	f.buffer = f.buffer[:0]
}

func (f *fingerprint) sum() string {
	f.flush()
	return hex.EncodeToString(f.hash.Sum(nil))
}
