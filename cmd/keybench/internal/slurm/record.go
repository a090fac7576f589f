package slurm

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/keybench/keybench/internal/runfolder"
)

const recordFile = "slurm.json"

// A record is in the run folder for as long as an array or prepared data may exist. It is written before
// either does, and arrays are found by its name, so there is no moment at which a dropped login loses one.
type record struct {
	// Name is that of all the run's arrays.
	Name     string
	Prepared string
	Config   Config
	// Cluster has the latest array, or is a list of those that may have it. Empty is the login node's own.
	Cluster string
	// Follower marks the one process that may submit. A login that seems dropped can linger for hours.
	Follower string

	dir     string
	resumed bool
}

func preparedName(name string) string { return "." + name + ".data" }

func readRecord(dir string) (*record, error) {
	path := filepath.Join(dir, recordFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := &record{dir: dir, resumed: true}
	// The prepared file will be overwritten and removed, so it must be one of ours.
	if json.Unmarshal(text, r) != nil || !strings.HasPrefix(r.Name, "keybench-") || filepath.Base(r.Prepared) != preparedName(r.Name) {
		return nil, fmt.Errorf("%s is damaged: cancel the run's array if squeue shows one, then delete the file", path)
	}
	return r, nil
}

// Abandoned reports whether the run in dir was on Slurm when its login dropped, and with what configuration.
func Abandoned(dir string) (Config, bool) {
	r, err := readRecord(dir)
	if err != nil {
		return DefaultConfig(), !errors.Is(err, fs.ErrNotExist) // Run reports the damage
	}
	return r.Config, true
}

// takeOver makes this process the run's follower.
func takeOver(dir string, config Config) (*record, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r, err := readRecord(dir)
	if errors.Is(err, fs.ErrNotExist) {
		r = &record{dir: dir, Name: "keybench-" + strings.ToLower(rand.Text()[:10])}
		r.Prepared, err = filepath.Abs(filepath.Join(cmp.Or(config.Scratch, filepath.Dir(dir)), preparedName(r.Name)))
		if inner, relErr := filepath.Rel(dir, r.Prepared); relErr == nil && filepath.IsLocal(inner) {
			err = errors.New("slurm.scratch must be outside the run folder, which is to hold no typed text")
		}
	}
	if err != nil {
		return nil, err
	}
	r.Config, r.Follower = config, rand.Text()
	return r, r.save()
}

func (r *record) save() error {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return runfolder.WriteFile(filepath.Join(r.dir, recordFile), 0o666, text)
}

func (r *record) moveTo(cluster string) error {
	if cluster == r.Cluster {
		return nil
	} else if r.Cluster = cluster; r.takenOver() {
		return errTakenOver
	}
	return r.save()
}

var errTakenOver = fmt.Errorf("another keybench now follows this run, and %w", ErrLeft)

func (r *record) takenOver() bool {
	now, err := readRecord(r.dir)
	return errors.Is(err, fs.ErrNotExist) || err == nil && now.Follower != r.Follower
}

func (r *record) remove() error {
	if err := os.Remove(r.Prepared); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Remove(filepath.Join(r.dir, recordFile))
}
