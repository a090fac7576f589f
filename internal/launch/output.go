package launch

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	// floodLimit holds for each call, so that it does not depend on how work is shared between processes.
	floodLimit = 64 << 20
	logLimit   = 4 << 20
	tailBytes  = 8 << 10
	tailLines  = 40
	// keptBytes reaches back past the stacks of all goroutines, which follow the cause of a Go program's fatal error.
	keptBytes = 64 << 10
)

// output takes in all that a plugin prints, in bounded memory and disk space.
type output struct {
	mu        sync.Mutex
	handshake string
	tail      []byte
	total     int64
	callStart int64
	onFlood   func()
	logPath   string // empty once nothing more is to be logged
	log       *os.File
	unlogged  int64
	// echo, if set, gets a copy of everything.
	echo io.Writer
}

func newOutput(logPath string) *output { return &output{logPath: logPath, onFlood: func() {}} }

func (o *output) beginCall(onFlood func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.callStart, o.onFlood = o.total, onFlood
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.total += int64(len(data))
	if o.total-o.callStart > floodLimit {
		o.onFlood()
	}
	o.tail = append(o.tail, last(data, keptBytes)...)
	if len(o.tail) > 2*keptBytes {
		o.tail = o.tail[:copy(o.tail, last(o.tail, keptBytes))]
	}
	if len(data) > 0 && o.logPath != "" {
		o.appendToLog(data)
	}
	if o.echo != nil {
		_, _ = o.echo.Write(data) // as with the log, a failure is no reason to stop
	}
	return len(data), nil
}

// appendToLog ignores errors: a log is no reason to stop a run, and a full disk shows where scores are saved.
func (o *output) appendToLog(data []byte) {
	if o.log == nil {
		_ = os.MkdirAll(filepath.Dir(o.logPath), 0o755)
		var err error
		// Owner-only, since a plugin may print what people typed.
		if o.log, err = os.OpenFile(o.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
			o.logPath = ""
			return
		}
	}
	if o.unlogged == 0 {
		if info, err := o.log.Stat(); err == nil && info.Size() < logLimit { // other processes share the file
			_, _ = o.log.Write(data)
			return
		}
	}
	o.unlogged += int64(len(data))
}

func (o *output) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if lines, ok := o.echo.(*lineWriter); ok {
		lines.flush()
	}
	if o.logPath = ""; o.log == nil {
		return
	}
	if o.unlogged > 0 {
		end := last(o.tail, int(min(o.unlogged, tailBytes)))
		_, _ = fmt.Fprintf(o.log, "\n[keybench: the log is full; %d bytes left out]\n%s", o.unlogged-int64(len(end)), end)
	}
	_ = o.log.Close()
}

// lastLines first lets the pipes run dry, since a reply can overtake the traceback printed before it.
func (o *output) lastLines() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	for seen, tries := int64(-1), 0; seen != o.total && tries < 10; tries++ {
		seen = o.total
		o.mu.Unlock()
		time.Sleep(20 * time.Millisecond)
		o.mu.Lock()
	}
	text := bytes.TrimRight(o.tail, "\r\n")
	// A Go program names the cause of its death first, and a Python traceback last.
	if death := regexp.MustCompile(`(?m)^(panic|fatal error): `).FindIndex(text); death != nil && bytes.Count(text[death[0]:], []byte("\n")) >= tailLines {
		lines := strings.Split(string(text[death[0]:min(len(text), death[0]+tailBytes)]), "\n")
		return strings.Join(lines[:min(len(lines), tailLines)], "\n")
	}
	return strings.Join(last(strings.Split(string(last(text, tailBytes)), "\n"), tailLines), "\n")
}

func (o *output) greeting() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.handshake
}

// readStdout passes the handshake line, and nothing else, to go-plugin, which would choke on other output.
func (o *output) readStdout(stdout io.Reader, handshake io.Writer) {
	const longestHandshake = 1024
	buffer := make([]byte, 0, 16<<10)
	for {
		n, err := stdout.Read(buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+n]
		if from, to, found := findHandshake(buffer); found {
			o.mu.Lock()
			o.handshake = string(buffer[from:to])
			o.mu.Unlock()
			_, _ = o.Write(buffer[:from])
			_, _ = handshake.Write(buffer[from:to])
			_, _ = o.Write(buffer[to:])
			break
		} else if err != nil {
			_, _ = o.Write(buffer)
			return
		}
		settled := max(bytes.LastIndexByte(buffer, '\n')+1, len(buffer)-longestHandshake)
		_, _ = o.Write(buffer[:settled])
		buffer = buffer[:copy(buffer, buffer[settled:])]
	}
	_, _ = io.Copy(o, stdout)
}

// findHandshake looks for "1|VERSION|NETWORK|ADDRESS|...\n", which may follow other text on its line.
func findHandshake(text []byte) (from, to int, found bool) {
	for line := range bytes.Lines(text) {
		start := to
		to += len(line)
		network := max(bytes.LastIndex(line, []byte("|unix|")), bytes.LastIndex(line, []byte("|tcp|")))
		if network < 0 || line[len(line)-1] != '\n' {
			continue
		}
		beforeVersion := bytes.TrimRight(line[:network], "0123456789")
		if len(beforeVersion) < network && bytes.HasSuffix(beforeVersion, []byte("1|")) {
			return start + len(beforeVersion) - len("1|"), to, true
		}
	}
	return 0, 0, false
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
