package harness

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/keybench/keybench/harness/runfolder"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
)

func (r *Run) trains(t Task) bool {
	return r.entrants[t.method].traits.Background != wire.Background_BACKGROUND_UNUSED && len(t.background.Attempts) > 0
}

func (w *worker) train(ctx context.Context, background *protocols.Background) error {
	attempts := background.Thinned(int(w.Traits.BackgroundLimit))
	// The attempts are in order, so counting the changes gives labels that say nothing else.
	typists, sessions := make([]int32, len(attempts)), make([]int32, len(attempts))
	for i := 1; i < len(attempts); i++ {
		previous, this := w.run.attempts.List[attempts[i-1]], w.run.attempts.List[attempts[i]]
		typists[i], sessions[i] = typists[i-1], sessions[i-1]
		if w.run.attempts.Recordings[previous.Recording].Subject != w.run.attempts.Recordings[this.Recording].Subject {
			typists[i]++
		}
		if previous.Session != this.Session {
			sessions[i]++
		}
	}
	seed := deriveSeed(w.run.settings.Seed, "background", background.Name)
	return w.Train(ctx, func(yield func(*wire.TrainRequest) bool) {
		for from, chunk := range w.packer.Chunks(len(attempts), w.run.keystrokesOf(attempts)) {
			to := from + int(chunk.Count)
			if !yield(&wire.TrainRequest{Attempts: chunk, Seed: seed, Typists: wire.Append(nil, typists[from:to]), Sessions: wire.Append(nil, sessions[from:to])}) {
				return
			}
		}
	})
}

// trainOnce trains and saves, or loads what another process, shard or run has saved. The model
// travels through the process's private folder, so that no plugin touches the run folder.
func (w *worker) trainOnce(ctx context.Context, background *protocols.Background) error {
	stored, err := w.run.Folder.ModelPath(w.method, background.Name)
	if err != nil {
		return err
	}
	stored += "-" + w.run.Folder.Manifest.MethodStamps[w.method][:12] // copying folders together must not mix runs
	lock := flock.New(stored + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer lock.Close()

	private := filepath.Join(w.Dir, "saved-model")
	if _, err := os.Stat(stored); err == nil {
		if err := lock.Unlock(); err != nil {
			return err
		}
		if err := os.CopyFS(private, os.DirFS(stored)); err != nil {
			return fmt.Errorf("copying the trained model: %w", err)
		}
		return w.Load(ctx, private)
	}
	if err := w.train(ctx, background); err != nil {
		return err
	}
	if err := os.MkdirAll(private, 0o700); err != nil {
		return err
	}
	if err := w.Save(ctx, private); err != nil {
		return err
	}
	return storeModel(w.Dir, private, stored)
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
	return os.Rename(partial, stored)
}
