package fetch_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/keybench/keybench/cmd/keybench/internal/fetch"
)

const content = "subject,rep\ns1,1\n"

func served(t *testing.T, handle http.HandlerFunc) (fetch.Dataset, *httptest.Server) {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return fetch.Dataset{Name: "toy", File: "toy.csv", URL: server.URL, Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}, server
}

func TestDownloadsOnceAndKeepsAnEditedCopy(t *testing.T) {
	var requests atomic.Int32
	dataset, _ := served(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, content)
	})
	cache := t.TempDir()
	get := func(wantRequests int32) string {
		t.Helper()
		path, err := dataset.Get(t.Context(), cache)
		if got, _ := os.ReadFile(path); err != nil || string(got) != content || requests.Load() != wantRequests {
			t.Fatalf("got %q, %v after %d requests", got, err, requests.Load())
		}
		return path
	}
	get(1)
	path := get(1)
	if err := os.WriteFile(path, []byte("edited"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := dataset.Get(t.Context(), cache)
	if got, _ := os.ReadFile(path); err == nil || string(got) != "edited" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFailureLeavesNothingAndSaysWhereToGetTheFile(t *testing.T) {
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, content)
		}
	}
	for cause, handle := range map[string]http.HandlerFunc{"404 Not Found": http.NotFound, "SHA-256 differs": endless, "dial tcp": nil} {
		dataset, server := served(t, handle)
		if handle == nil {
			server.Close()
		}
		cache := t.TempDir()
		_, err := dataset.Get(t.Context(), cache)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "Get "+server.URL+" another way") {
			t.Errorf("got %v, want %q", err, cause)
		}
		if left, _ := os.ReadDir(filepath.Join(cache, "toy")); len(left) > 0 {
			t.Errorf("%s: left %v", cause, left)
		}
	}
}
