// Package fetch downloads published datasets into a cache, and checks that they are the published bytes.
package fetch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/keybench/keybench/internal/suggest"
)

const timeout = 5 * time.Minute

// Dataset is a published file.
type Dataset struct {
	// Name is that of the source that reads it.
	Name, File, URL string
	// SHA256 is in hexadecimal.
	SHA256 string
	Size   int64
	Credit string
}

// Named returns a dataset that can be fetched.
func Named(name string) (Dataset, error) {
	if name != "cmu" {
		return Dataset{}, suggest.Unknown("dataset", name, []string{"cmu"})
	}
	return Dataset{
		Name: name, File: "DSL-StrongPasswordData.csv",
		URL:    "https://www.cs.cmu.edu/~keystroke/DSL-StrongPasswordData.csv",
		SHA256: "b11d23538b1865fa6ecf4e8b78567caa312e9c1027604bb022fcc6ad7eaa7a33", Size: 4669935,
		Credit: `Kevin Killourhy and Roy Maxion, "Comparing Anomaly-Detection Algorithms for Keystroke Dynamics", DSN 2009. ` +
			"Published for researchers' use; please cite it.",
	}, nil
}

// DefaultCache is the folder for datasets in the user's cache.
func DefaultCache() (string, error) {
	folder, err := os.UserCacheDir()
	return filepath.Join(folder, "keybench", "data"), err
}

// Cached returns where the dataset belongs in a cache, and whether the published bytes are there.
func (d Dataset) Cached(cache string) (path string, ok bool) {
	path = filepath.Join(cache, d.Name, d.File)
	file, err := os.Open(path)
	if err != nil {
		return path, false
	}
	defer func() { _ = file.Close() }() // it was only read
	return path, d.copyChecked(io.Discard, file) == nil
}

// Get returns the dataset's path in a cache, and downloads it first unless it is there.
// The path never holds a partial or different download.
func (d Dataset) Get(ctx context.Context, cache string) (string, error) {
	path, ok := d.Cached(cache)
	if ok {
		return path, nil
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s is not the published file, and is never overwritten: move it away, or name another --cache", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".download-*")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(partial.Name()) }() // it is gone after the rename
	if err := errors.Join(d.download(ctx, partial), partial.Close()); err != nil {
		return "", fmt.Errorf("cannot download %s: %w\nGet %s another way (SHA-256 %s), and give it to --data or save it as %s",
			d.Name, err, d.URL, d.SHA256, path)
	}
	return path, os.Rename(partial.Name(), path)
}

func (d Dataset) download(ctx context.Context, to io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return d.copyChecked(to, response.Body)
}

// copyChecked stops one byte past the published size, so that no server can fill the disk.
func (d Dataset) copyChecked(to io.Writer, from io.Reader) error {
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(from, d.Size+1)); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != d.SHA256 {
		return errors.New("what came is not the published file: its SHA-256 differs")
	}
	return nil
}
