// Package models keeps what a method has trained, so that it trains once for each background. A model
// travels through the process's private folder, so that no plugin touches the run folder.
package models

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
)

// LoadOrTrain loads what another process, shard or run has stored at a path, or else trains and stores it there.
func LoadOrTrain(ctx context.Context, method *client.Method, stored string, train func() error) (loaded bool, err error) {
	lock := flock.New(stored + ".lock")
	// Some cluster file systems have no locks. There, processes that start together each train.
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return false, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer lock.Close()

	if _, err := os.Stat(stored); err == nil {
		if err := lock.Unlock(); err != nil {
			return false, err
		}
		return true, Load(ctx, method, stored)
	}
	if err := train(); err != nil {
		return false, err
	}
	return false, Save(ctx, method, stored)
}

const privateModel = "saved-model"

// Save has a trained method save, and copies what it wrote to a new folder.
func Save(ctx context.Context, method *client.Method, stored string) error {
	private := filepath.Join(method.Dir, privateModel)
	if err := os.MkdirAll(private, 0o700); err != nil {
		return err
	}
	if err := method.Save(ctx, private); err != nil {
		return err
	}
	return Copy(private, stored)
}

// Load reverses Save.
func Load(ctx context.Context, method *client.Method, stored string) error {
	private, err := method.CopyIn(privateModel, os.DirFS(stored))
	if err != nil {
		return fmt.Errorf("copying the trained model: %w", err)
	}
	return method.Load(ctx, private)
}

// Copy stores a model's folder, whole or not at all.
func Copy(private, stored string) error {
	// Through a root, so that no link made by the plugin leads out of its folder.
	root, err := os.OpenRoot(filepath.Dir(private))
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
