package studyfolder

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/scorecards"
)

// The other names in a study's folder.
const (
	// lockFile is made before anything else, and so marks the folder as ours.
	lockFile       = "study.lock"
	unfinishedFile = "unfinished"
	runsDir        = "runs"
	pluginsDir     = "plugins"
	// cacheDir holds only what can be worked out again.
	cacheDir = "cache"
)

// Key is a SHA-256 over plain data.
func Key(parts ...any) string {
	text, err := json.Marshal(parts)
	if err != nil {
		panic(err) // two cells would share a key
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// Build identifies this program by its bytes, since a rebuilt one may compute other figures under the same version.
var Build = sync.OnceValue(func() string {
	self, _ := os.Executable() // whose file then cannot be read
	if sum, err := snapshot.HashFile(self); err == nil {
		return sum
	}
	return time.Now().String() // so that nothing is reused
})

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// RunName is where the run with this key is kept. The plugin's name is for people, and must follow from the key.
func RunName(plugin, key string) string {
	return fmt.Sprintf("%s/%.40s-%.20s", runsDir, strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(plugin), "-"), "-"), key)
}

// ToUpdate refuses a folder that holds anything but a study. It writes nothing until [Folder.Lock].
func ToUpdate(dir string) (*Folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, err := Open(dir); errors.Is(err, scorecards.ErrNewer) {
		return nil, err
	} else if err != nil && len(entries) > 0 && !has(dir, lockFile) {
		return nil, fmt.Errorf("%s is not empty, and holds other files and no study: name a new folder with --out", dir)
	}
	return &Folder{Dir: dir}, nil
}

// Lock creates the folder, and waits for any other update of it. Shared locks, which shards take, do not wait for each other.
func (f *Folder) Lock(ctx context.Context, shared bool, waiting func()) error {
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return err
	}
	// Opened for writing, since a shared file system locks nothing else exclusively.
	f.lock = flock.New(filepath.Join(f.Dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	try, wait := f.lock.TryLock, f.lock.TryLockContext
	if shared {
		try, wait = f.lock.TryRLock, f.lock.TryRLockContext
	}
	locked, err := try()
	if !locked && err == nil {
		waiting()
		_, err = wait(ctx, 50*time.Millisecond)
	}
	// Some cluster file systems have no locks. There work may be done twice, but each file still appears whole.
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return fmt.Errorf("locking %s: %w", f.lock.Path(), err)
	}
	return nil
}

// LockedElsewhere stands in for [Folder.Lock] in a process that works for the holder of the lock.
func (f *Folder) LockedElsewhere() { f.lock = flock.New(filepath.Join(f.Dir, lockFile)) }

// Close releases the lock.
func (f *Folder) Close() {
	if f.lock != nil {
		_ = f.lock.Close()
	}
}

// SnapshotsPath is the folder for the files of the external plugins.
func (f *Folder) SnapshotsPath() string { return filepath.Join(f.Dir, pluginsDir) }

// MarkUnfinished says that there is work which the manifest does not show yet.
func (f *Folder) MarkUnfinished() error {
	return runfolder.WriteFile(filepath.Join(f.Dir, unfinishedFile), 0o666, nil)
}

// WriteManifest marks the study as finished.
func (f *Folder) WriteManifest() error {
	f.Format = Format
	text, err := json.Marshal(f.Manifest)
	if f.Checksum = manifestChecksum(text); err == nil {
		err = runfolder.WriteJSON(filepath.Join(f.Dir, ManifestFile), f.Manifest)
	}
	if err == nil && has(f.Dir, unfinishedFile) {
		err = os.Remove(filepath.Join(f.Dir, unfinishedFile))
	}
	return err
}

// cached has a checksum, so that a damaged entry is worked out again.
type cached struct {
	Checksum string          `json:"checksum"`
	Value    json.RawMessage `json:"value"`
}

func (f *Folder) cachePath(key string) string {
	return filepath.Join(f.Dir, cacheDir, key[:32]+".json")
}

func checksum(key string, value []byte) string { return Key(key, Build(), sha256.Sum256(value)) }

// Recall reads what this build of keybench has had the folder remember, and reports whether there is such a thing.
func (f *Folder) Recall(key string, into any) bool {
	var entry cached
	text, err := runfolder.ReadRegular(f.cachePath(key))
	if err != nil || json.Unmarshal(text, &entry) != nil || entry.Checksum != checksum(key, entry.Value) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(entry.Value))
	decoder.UseNumber() // so that parameters keep their spelling
	return decoder.Decode(into) == nil
}

// Remember stores a value under a [Key], if the folder is being updated.
func (f *Folder) Remember(key string, value any) error {
	if f.lock == nil {
		return nil
	}
	text, err := json.Marshal(value)
	if err == nil {
		text, err = json.Marshal(cached{checksum(key, text), text})
	}
	if err != nil {
		return err
	}
	return runfolder.WriteFile(f.cachePath(key), 0o666, text)
}
