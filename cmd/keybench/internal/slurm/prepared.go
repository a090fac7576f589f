package slurm

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
)

// order heads the prepared file, and the recordings follow one by one. A task takes everything from
// that file, so editing the config or the data while an array waits in the queue changes nothing.
type order struct {
	Dir      string
	Settings harness.Settings
	Jobs     int
	Data     harness.Data
	// Recordings counts those of each of the datasets.
	Recordings []int
}

// datasets points to the tested one, and to the training data if there is any.
func (o *order) datasets() []**datasets.Dataset {
	if o.Data.Training == nil {
		return []**datasets.Dataset{&o.Data.Dataset}
	}
	return []**datasets.Dataset{&o.Data.Dataset, &o.Data.Training}
}

func writePrepared(path string, run *harness.Run, dir string, options Options) error {
	settings, err := run.Settings()
	if err != nil {
		return err
	}
	settings.SandboxGPUs = settings.SandboxGPUs || options.Config.wantsGPUs()
	head := order{Dir: dir, Settings: settings, Jobs: options.Jobs, Data: *run.Data}
	var lists [][]datasets.Recording
	for _, d := range head.datasets() {
		lists, head.Recordings = append(lists, (*d).Recordings), append(head.Recordings, len((*d).Recordings))
		*d = new(**d)
		(*d).Recordings = nil
	}

	_ = os.Remove(path) // an earlier login's; if it cannot go, making the new one fails
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("preparing the data (slurm.scratch names another folder): %w", err)
	}
	buffer := bufio.NewWriterSize(file, 1<<20)
	encoder := gob.NewEncoder(buffer)
	err = encoder.Encode(head)
	for _, recordings := range lists {
		for i := 0; i < len(recordings) && err == nil; i++ {
			err = encoder.Encode(&recordings[i])
		}
	}
	if err == nil {
		err = buffer.Flush()
	}
	return errors.Join(err, file.Close())
}

func readPrepared(path string) (*order, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var head order
	decoder := gob.NewDecoder(bufio.NewReaderSize(file, 1<<20))
	if err := decoder.Decode(&head); err != nil {
		return nil, err
	}
	for n, d := range head.datasets() {
		(*d).Recordings = make([]datasets.Recording, head.Recordings[n])
		for i := range (*d).Recordings {
			if err := decoder.Decode(&(*d).Recordings[i]); err != nil {
				return nil, err
			}
		}
	}
	return &head, nil
}

// Work is what a task of an array does on its node. The options need only a catalog of the built-ins and OnFailure.
// It does not try again what a plugin has failed at.
func Work(ctx context.Context, preparedFile, shardText string, options harness.Options) error {
	shard, err := harness.ParseShard(shardText)
	if err != nil {
		return err
	}
	head, err := readPrepared(preparedFile)
	if err != nil {
		return fmt.Errorf("reading the prepared data, which must be on a file system that the nodes share (slurm.scratch): %w", err)
	}
	// Not every cluster confines a task to the cores that it was granted.
	if cores, err := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")); err == nil {
		runtime.GOMAXPROCS(min(cores, runtime.GOMAXPROCS(0)))
	}
	options.Out, options.Join, options.Jobs, options.Data = head.Dir, true, head.Jobs, &head.Data
	options.Hidden = []string{preparedFile}
	run, err := harness.Prepare(ctx, head.Settings, options)
	if err != nil {
		return err
	}
	defer run.Close()
	if err := run.Open(); err != nil {
		return err
	}
	return run.Work(ctx, shard)
}
