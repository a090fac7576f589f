//go:build linux && slow

package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// caps hold for keybench and for each of its plugins. A process that passes one dies without the limit's message.
// They are over twice the memory and twenty times the CPU time that a refusal takes.
type caps struct{ mebibytes, cpuSeconds int }

var (
	tightCaps = caps{1024, 30}
	// roomyCaps are for limits that are themselves hundreds of MiB.
	roomyCaps = caps{4096, 100}
)

// refusesUnder checks for an exit code and a message that names the limit and quotes no typed text.
func (u *user) refusesUnder(c caps, code int, want, args string) {
	u.t.Helper()
	script := fmt.Sprintf(`ulimit -d %d && ulimit -t %d && exec "$@"`, c.mebibytes<<10, c.cpuSeconds)
	cmd := exec.Command("sh", append([]string{"-c", script, "sh", binary}, strings.Fields(args)...)...)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), "GOMAXPROCS=2") // threads' stacks count toward the cap
	output, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); !errors.As(err, &exit) || exit.ExitCode() != code || len(output) > 1000 || bytes.Contains(output, []byte("secret")) {
		u.t.Errorf("got %v, want exit %d and a short message without typed text:\n%.2000s", err, code, output)
	}
	mustContain(u.t, string(output), want)
}

const strokesHeader = "subject,keyboard,key,press_ms,release_ms\n"

// numbered joins n copies of a format, each with its number.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

// gzipMember can be repeated, since gzip reads members end to end.
func gzipMember(level int, content string) string {
	var packed strings.Builder
	w, _ := gzip.NewWriterLevel(&packed, level)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return packed.String()
}

// zipBomb holds a file of 80 MiB in about a thousandth of that.
func zipBomb(name string) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	w, _ := archive.Create(name)
	for block, i := bytes.Repeat([]byte{'\n'}, 1<<20), 0; i < 80; i++ {
		_, _ = w.Write(block)
	}
	_ = archive.Close()
	return packed.String()
}

func TestLimitsOnFiles(t *testing.T) {
	const events = "subject,event,key,time_ms\n"
	header, mebibyte := gzipMember(gzip.BestSpeed, strokesHeader), strings.Repeat("secret  ", 1<<17)
	for _, c := range []struct{ name, content, want string }{
		{"line.csv.gz", header + strings.Repeat(gzipMember(gzip.BestSpeed, mebibyte), 1024), "line.csv.gz:2: the row is longer than the limit of 1048576 bytes"},
		{"quote.csv", strokesHeader + `u,k,"` + strings.Repeat("secret\n", 1<<18), "quote.csv:2: the row is longer than the limit"},
		{"columns.csv", strokesHeader + strings.Repeat("secret,", 100_000) + "\n", "columns.csv:2: the row has more than the limit of 4096 columns"},
		{"columns.jsonl", numbered(100_000, `{"c#": "secret"}`+"\n"), "columns.jsonl:4097: the row has more than the limit of 4096 columns"},
		{"title.csv", strings.Repeat("secret\n", 51) + strokesHeader, "title.csv:1: the header lacks"},
		{"label.csv", strokesHeader + strings.Repeat("u", 257) + ",k,a,0,80\n", `label.csv:2: column "subject" is longer than the limit of 256 bytes`},
		{"key.csv", strokesHeader + "u,k," + strings.Repeat("secret", 11) + ",0,80\n", `key.csv:2: column "key" is longer than the limit of 64 bytes`},
		{"time.csv", strokesHeader + "u,k,a,1e99,1e99\n", `time.csv:2: column "press_ms" is too large for a time`},
		{"keys.csv", strokesHeader + numbered(100_000, "u,k,secret#,#000,#080\n"), " different keys"},
		{"keyboards.csv", strokesHeader + numbered(101, "u,#,a,0,80\nv,#,a,0,80\nw,#,a,0,80\nx,#,a,0,80\n"), "101 keyboards, and the limit is 100"},
		{"order.csv", events + numbered(1<<19, "u,d,a,#100\nu,u,a,#180\n") + "u,d,a,0\n", "order.csv:1048578: this event is over 1048576 rows from its place"},
		{"nesting.json", strings.Repeat(`{"secret":`, 1<<20), "nesting.json:1: the JSON is nested deeper than the limit of 32"},
		{"bomb.csv.gz", header + strings.Repeat(gzipMember(gzip.BestCompression, strings.Repeat(strings.Repeat(" ", 1023)+"\n", 1024)), 128), "unpacks to more than its limit of 64 MiB"},
		{"bomb.zip", zipBomb("typing.csv"), "bomb.zip: it unpacks to more than its limit of 64 MiB"},
		{"bomb.xlsx", zipBomb("[Content_Types].xml"), "bomb.xlsx: the workbook unpacks to more than its limit of 64 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t)
			u.write(c.name, c.content)
			u.refusesUnder(tightCaps, exitBadInput, c.want, "run --data "+c.name)
		})
	}
}

func TestLimitOnOneJSONValue(t *testing.T) {
	// The part that is not compressed keeps the file within the limit on unpacking.
	u, mebibyte := newUser(t), strings.Repeat("a", 1<<20)
	u.write("large.json.gz", gzipMember(gzip.NoCompression, `{"secret": "`+mebibyte+mebibyte)+strings.Repeat(gzipMember(gzip.BestSpeed, mebibyte), 1024))
	u.refusesUnder(roomyCaps, exitBadInput, "one JSON value is larger than the limit of 256 MiB", "data inspect --source events --data large.json.gz")
}

func TestLimitsOnConfigAndScorecard(t *testing.T) {
	u := newUser(t)
	if err := os.Truncate(u.write("huge", ""), 4<<30); err != nil { // a hole, which takes no disk
		t.Fatal(err)
	}
	u.refusesUnder(tightCaps, exitBadInput, "the config file's limit of 1 MiB", "run --config huge")
	u.refusesUnder(roomyCaps, exitBadInput, "a scorecard's limit of 256 MiB", "gate huge huge")
}

func TestLimitsOnSettings(t *testing.T) {
	for _, c := range []struct{ args, want string }{
		{"run --source abm,subjects=1000001", "1000000"},
		{"run --source abm,subjects=1000000,keystrokes=10000", "the limits are 250000000 keystrokes and 10000000 recordings"},
		{"run --source " + smallData + " --method random-forest,trees=20001", "trees must be at most 20000"},
		{"run --source " + smallData + " --protocol attempt-count,attempts=101", "attempts must be at most 100"},
		{"run --jobs 4097", "--jobs is from 1 to 4096"},
		{"run --cut 101s/1s", "at most 100 steps"},
		{"run --dither 2s", "up to 1s"},
	} {
		t.Run(c.args, func(t *testing.T) {
			newUser(t).refusesUnder(tightCaps, exitBadInput, c.want, c.args)
		})
	}
}

func TestLimitsOnAPluginsReplies(t *testing.T) {
	for _, c := range []struct {
		sends, want string
		code        int
		caps
	}{
		{"message", "a message was over the limit of 256 MiB", exitPluginFailed, roomyCaps},
		{"recordings", "more than the limit of 20000000 recordings", exitBadInput, caps{1024, 100}},
		{"keystrokes", "more than the limit of 400000000 keystrokes", exitBadInput, caps{16 << 10, 600}},
	} {
		t.Run(c.sends, func(t *testing.T) {
			if c.mebibytes > roomyCaps.mebibytes && os.Getenv("LARGE_TESTS") == "" {
				t.Skip("takes over 7 GB of memory: set LARGE_TESTS=1")
			}
			u := newUser(t)
			u.write(c.sends, "")
			u.refusesUnder(c.caps, c.code, c.want, "data inspect --data "+c.sends+" --source "+goPlugin(t, "endless"))
		})
	}
}
