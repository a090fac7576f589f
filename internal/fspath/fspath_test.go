package fspath

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWithinGoesByWholeNames(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"/a/b", "/a/b"}: true, {"/a/b/c", "/a/b"}: true, {"/a", "/"}: true,
		{"/a/bc", "/a/b"}: false, {"/a", "/a/b"}: false,
	} {
		if got := Within(filepath.FromSlash(pair[0]), filepath.FromSlash(pair[1])); got != want {
			t.Errorf("%s within %s: got %v", pair[0], pair[1], got)
		}
	}
}

func TestRealResolvesTheLinksAboveAMissingFile(t *testing.T) {
	target, link := Real(t.TempDir()), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	if got, want := Real(filepath.Join(link, "new", "run")), filepath.Join(target, "new", "run"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
