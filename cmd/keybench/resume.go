package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/cmd/keybench/internal/slurm"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/runfolder"
)

// resumedSettings are the stored ones, except for what is on the command line or in a named file. Joining the
// folder then refuses any change that would alter a figure. The folder may be a stranger's, so a stored setting
// that loosens protection must be given again.
func (f *runFlags) resumedSettings(given harness.Settings) (harness.Settings, error) {
	folder, err := runfolder.Open(f.out)
	if errors.Is(err, runfolder.ErrNoRun) {
		// A run that was stopped before it wrote anything starts anew, if anything says what it was.
		if f.settings.Data != "" || f.settings.Source.Name != "" || len(f.settings.Methods)+len(f.settings.Protocols) > 0 {
			return given, nil
		}
		return given, fmt.Errorf("%w; give the whole command again", err)
	} else if err != nil {
		return given, err
	}
	s, err := harness.StoredSettings(folder)
	if err != nil {
		return s, err
	}
	s.Sandbox = s.Sandbox || given.Sandbox
	variables, now := s.Env, given.Flags()
	var missing []string
	for i, stored := range s.Flags() {
		place := f.origin(stored.Name).Place
		if place == config.CommandLine || place == config.NamedFile || place == config.Environment && (stored.Loosens || now[i].Loosens) {
			stored.CopyFrom(now[i])
		} else if stored.Loosens {
			missing = append(missing, stored.Words()...)
		}
	}
	switch {
	case len(missing) > 0:
		return s, errors.Join(fmt.Errorf("the run was made with settings that loosen protection, so give them again: %s",
			document.OneLine(document.Command(missing...))), checkValuesGiven(variables, s.Env))
	case s.Sandbox && s.NoSandbox:
		return s, errSandboxAndNone
	}
	return s, checkValuesGiven(variables, s.Env)
}

// checkValuesGiven asks for the variables that the run had, or its jobs would differ in what the plugins saw.
func checkValuesGiven(stored, given []string) error {
	for _, entry := range stored {
		name, hadValue := strings.CutSuffix(entry, "=")
		_, isSet := os.LookupEnv(name)
		switch named := slices.Contains(given, name); {
		case named && (isSet || !hadValue), slices.ContainsFunc(given, func(now string) bool { return strings.HasPrefix(now, name+"=") }):
		case hadValue:
			return fmt.Errorf("a run keeps no variable's value, so give --env %s=VALUE again", document.OneLine(name))
		default:
			return fmt.Errorf("the run passed on a variable, so give --env %s again", document.OneLine(name))
		}
	}
	return nil
}

func resumeCommand(folder *runfolder.Folder) string {
	words := []string{"keybench", "run", "--resume", "--out", folder.Dir}
	stored, _ := harness.StoredSettings(folder) // resuming says what is wrong with them
	for _, flag := range stored.Flags() {
		if flag.Loosens {
			words = append(words, flag.Words()...)
		}
	}
	return document.OneLine(document.Command(words...))
}

// unfinished adds how to go on to the error that stopped a run.
func unfinished(ctx context.Context, run *harness.Run, onSlurm bool, err error) error {
	if run.Folder == nil || errors.Is(err, runfolder.ErrForeign) {
		return err
	}
	next := "finish the run with: " + resumeCommand(run.Folder)
	if onSlurm {
		next += " --on slurm"
	}
	next += "\nsee the methods that have finished with: " + document.Command("keybench", "show", run.Folder.Dir)
	if ctx.Err() != nil && !errors.Is(err, slurm.ErrLeft) {
		return exitWith(exitInterrupted, "interrupted; %s", next)
	}
	return fmt.Errorf("%w\nwhat is done is kept; %s", err, next)
}
