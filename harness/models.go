package harness

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
)

// trainOnce trains and saves, or loads what another process, shard or run has saved. The model
// travels through the process's private folder, so that no plugin touches the run folder.
func (w *worker) trainOnce(ctx context.Context, background *protocols.Background) error {
	stored, err := w.run.Folder.ModelPath(w.method, background.Name)
	if err != nil {
		return err
	}
	stored += "-" + w.run.Folder.Manifest.MethodStamps[w.method][:12] // copying folders together must not mix runs
	lock := flock.New(stored + ".lock")
	// Some cluster file systems have no locks. There, processes that start together each train.
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer lock.Close()

	if _, err := os.Stat(stored); err == nil {
		if err := lock.Unlock(); err != nil {
			return err
		}
		w.loaded = true
		return LoadModel(ctx, w.Method, stored)
	}
	if err := w.train(ctx, background); err != nil {
		return err
	}
	return SaveModel(ctx, w.Method, stored)
}

const privateModel = "saved-model"

// SaveModel has a trained method save, and copies what it wrote to a new folder.
func SaveModel(ctx context.Context, method *client.Method, stored string) error {
	private := filepath.Join(method.Dir, privateModel)
	if err := os.MkdirAll(private, 0o700); err != nil {
		return err
	}
	if err := method.Save(ctx, private); err != nil {
		return err
	}
	return storeModel(method.Dir, private, stored)
}

// LoadModel reverses SaveModel.
func LoadModel(ctx context.Context, method *client.Method, stored string) error {
	private, err := method.CopyIn(privateModel, os.DirFS(stored))
	if err != nil {
		return fmt.Errorf("copying the trained model: %w", err)
	}
	return method.Load(ctx, private)
}

func storeModel(privateRoot, private, stored string) error {
	// Through a root, so that no link made by the plugin leads out of its folder.
	root, err := os.OpenRoot(privateRoot)
	if err != nil {
		return err
	}
	defer root.Close()
	model, err := root.OpenRoot(filepath.Base(private))
	if err != nil {
		return fmt.Errorf("storing the trained model: %w", err)
	}
	defer model.Close()
	partial := runfolder.PartialName(stored)
	defer os.RemoveAll(partial)
	if err := os.CopyFS(partial, model.FS()); err != nil {
		return fmt.Errorf("storing the trained model: %w", err)
	}
	if err := os.Rename(partial, stored); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil // another process, with no lock to wait on, was first
}
