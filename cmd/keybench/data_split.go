package main

import (
	"io"
	"strconv"

	"github.com/keybench/keybench/cmd/keybench/internal/scorefile"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols/trials"
)

// exportSplit writes the attempts as the default protocol splits them, and its trials if they have a path.
func exportSplit(data *harness.Data, settings harness.Settings, out, trialsPath string) error {
	attempts, err := data.Cut(settings)
	if err != nil {
		return err
	}
	split, err := harness.NewSplit(attempts)
	if err != nil {
		return err
	}
	err = runfolder.WriteStream(out, 0o600, func(w io.Writer) error {
		return attempts.ExportWith(w, []string{"fold", "role", "number"}, func(attempt, subject int32) []string {
			return []string{trials.FoldName(trials.Fold(subject)), string(split.Roles[attempt]), strconv.Itoa(int(attempt))}
		})
	})
	if err != nil || trialsPath == "" {
		return err
	}
	return runfolder.WriteStream(trialsPath, 0o666, func(w io.Writer) error { return scorefile.WriteTrials(w, split) })
}
