package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// patience is how long the controller may be out of reach, as it is during a restart.
const patience = 15 * time.Minute

// follow waits until none of the run's tasks is in the queue. Without an id it finds the array by the run's name.
func (d *driver) follow(ctx context.Context, id string) error {
	began := time.Now()
	for answered, warned := began, false; ; {
		tasks, err := d.record.queue()
		firstActive := slices.IndexFunc(tasks, task.active)
		if id == "" && firstActive >= 0 {
			id = tasks[firstActive].array
			d.Say("following Slurm array " + id + ", which is still in the queue")
		}
		switch {
		case d.record.takenOver():
			return errTakenOver
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && time.Since(answered) > patience:
			return errors.Join(err, d.left())
		case err != nil && !warned:
			d.Say(err.Error() + "; trying again")
			warned = true
		case err == nil:
			answered, d.lastArray = time.Now(), slices.DeleteFunc(tasks, func(t task) bool { return t.array != id })
			d.showStatus()
			if firstActive < 0 {
				d.relayLogs(id)
				return nil
			}
		}
		// Everyone shares the controller, so the longer the wait, the rarer the question.
		if err := sleep(ctx, min(max(time.Since(began)/10, 500*time.Millisecond), 30*time.Second)); err != nil {
			return err
		}
	}
}

func (d *driver) showStatus() {
	ended, running, waiting, why := 0, 0, 0, ""
	for _, t := range d.lastArray {
		switch {
		case !t.active():
			ended++
		case t.state == "PENDING":
			if waiting++; t.reason != "None" {
				why = " (" + t.reason + ")"
			}
		default:
			running++
		}
	}
	if len(d.lastArray) > 0 {
		d.Status(ended, len(d.lastArray), fmt.Sprintf("%d running, %d waiting%s", running, waiting, why))
	}
}

// relayLogs passes on what an array's tasks printed, which is errors and plugins' last words, each text once.
func (d *driver) relayLogs(id string) {
	entries, _ := os.ReadDir(d.logs) // logs are an aid, and their loss stops nothing
	for _, entry := range entries {
		if id != "" && !strings.HasPrefix(entry.Name(), id+"_") {
			continue
		}
		content, _ := os.ReadFile(filepath.Join(d.logs, entry.Name()))
		if text := strings.TrimSpace(string(content)); text != "" && !d.relayed[text] {
			d.relayed[text] = true
			d.Say("Slurm task " + strings.TrimSuffix(entry.Name(), ".log") + " printed:\n" + text)
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err()
}
