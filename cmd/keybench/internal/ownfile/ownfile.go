// Package ownfile writes pages and plots with a checksum in a comment, and replaces only files that still match theirs.
package ownfile

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/keybench/keybench/internal/runfolder"
)

// maxBytes is more than any page or plot has.
const maxBytes = 256 << 20

var checksumComment = regexp.MustCompile(`(?:%|<!--) keybench sha256:[0-9a-f]{64}(?: -->)?\n`)

// withChecksum takes HTML, SVG or PDF. The comment goes near the end, where it moves none of a PDF's offsets.
func withChecksum(content []byte) []byte {
	comment, before := "<!-- keybench sha256:%x -->\n", "</"
	if bytes.HasPrefix(content, []byte("%PDF")) {
		comment, before = "%% keybench sha256:%x\n", "startxref"
	}
	at := max(0, bytes.LastIndex(content, []byte(before)))
	return slices.Concat(content[:at], fmt.Appendf(nil, comment, sha256.Sum256(content)), content[at:])
}

// CheckReplaceable fails if the path has content that Write did not leave there.
func CheckReplaceable(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return nil // it is new, or the fault shows on writing
	}
	if info.Mode().IsRegular() && info.Size() <= maxBytes {
		content, err := os.ReadFile(path)
		if err != nil || len(content) == 0 || bytes.Equal(content, withChecksum(checksumComment.ReplaceAll(content, nil))) {
			return err
		}
	}
	return fmt.Errorf("%s exists and is not as keybench wrote it, so it is not replaced: name another path, or delete it first", path)
}

// Write stores a page or plot, whole or not at all.
func Write(path string, content []byte) error {
	if err := CheckReplaceable(path); err != nil {
		return err
	}
	return runfolder.WriteFile(path, 0o666, withChecksum(content))
}
