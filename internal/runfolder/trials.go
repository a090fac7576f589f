package runfolder

import (
	"bufio"
	"encoding/binary"
	"path/filepath"
	"slices"

	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols/trials"
)

// setHeader is followed by int32s: the claimed subjects, then the four fields of each stream.
type setHeader struct {
	Claimed   int  `json:"claimed"`
	Anonymous bool `json:"anonymous,omitempty"`
}

const (
	streamBytes = 16
	// probesName has two int32s for each attempt, the fields of a trials.Probe.
	probesName = "attempts"
)

func trialsFile(name string) string { return filepath.Join(trialsDir, name+".bin") }

// ensure writes a file of trials unless it is there already.
func (f *Folder) ensure(name string, header any, body func(*bufio.Writer)) error {
	_, err := f.readSealed(trialsFile(name), f.Manifest.Stamp, nil)
	if there, err := intact(err); there || err != nil {
		return err
	}
	return f.writeSealed(trialsFile(name), f.Manifest.Stamp, header, body)
}

func putInts(out *bufio.Writer, values ...int32) {
	packed := out.AvailableBuffer()
	for _, value := range values {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(value))
	}
	put(out, packed)
}

// WriteSet stores who is tried against whom.
func (f *Folder) WriteSet(name string, set *trials.Set) error {
	return f.ensure(name, setHeader{len(set.Claimed), set.Anonymous}, func(out *bufio.Writer) {
		putInts(out, set.Claimed...)
		for _, s := range set.Streams {
			putInts(out, s.Claimed, s.Typist, s.Probe, s.Count)
		}
	})
}

// ReadSet reverses WriteSet.
func (f *Folder) ReadSet(name string) (*trials.Set, error) {
	var header setHeader
	body, err := f.readSealed(trialsFile(name), f.Manifest.Stamp, &header)
	if err != nil {
		return nil, err
	}
	damaged := &DamageError{filepath.Join(f.Dir, trialsFile(name)), "its trials do not fit the run"}
	if header.Claimed < 0 || header.Claimed > len(body)/4 {
		return nil, damaged
	}
	set := &trials.Set{Claimed: slices.Clone(wire.Unpack[int32](body[:4*header.Claimed])), Anonymous: header.Anonymous}
	body = body[4*header.Claimed:]
	set.Streams = make([]trials.Stream, len(body)/streamBytes)
	subjects := int32(len(f.Manifest.Outline.Subjects))
	if slices.ContainsFunc(set.Claimed, func(subject int32) bool { return subject < 0 || subject >= subjects }) {
		return nil, damaged
	}
	for i := range set.Streams {
		field := func(n int) int32 { return int32(binary.LittleEndian.Uint32(body[streamBytes*i+4*n:])) }
		s := trials.Stream{Claimed: field(0), Typist: field(1), Probe: field(2), Count: field(3)}
		if set.Streams[i] = s; min(s.Claimed, s.Typist, s.Probe, s.Count) < 0 || max(s.Claimed, s.Typist) >= subjects {
			return nil, damaged
		}
	}
	return set, nil
}

// WriteProbes stores each attempt's session and size.
func (f *Folder) WriteProbes(probes []trials.Probe) error {
	return f.ensure(probesName, nil, func(out *bufio.Writer) {
		for _, p := range probes {
			putInts(out, p.Session, p.Keystrokes)
		}
	})
}

// Probes implements scorecards.Evidence.
func (f *Folder) Probes() ([]trials.Probe, error) { return f.probes() }

func (f *Folder) readProbes() ([]trials.Probe, error) {
	body, err := f.readSealed(trialsFile(probesName), f.Manifest.Stamp, nil)
	fields := wire.Unpack[int32](body)
	probes := make([]trials.Probe, len(fields)/2)
	for i := range probes {
		probes[i] = trials.Probe{Session: fields[2*i], Keystrokes: fields[2*i+1]}
	}
	return probes, err
}
