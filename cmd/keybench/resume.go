package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/cmd/keybench/internal/slurm"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/runfolder"
)

// resumedSettings are the stored ones, except for what is on the command line. Joining the folder
// then refuses any change that would alter a figure.
func (a *app) resumedSettings(f *runFlags, given harness.Settings) (harness.Settings, error) {
	var s harness.Settings
	overrides := map[string]func(){
		"data":           func() { s.Data = given.Data },
		"source":         func() { s.Source = given.Source },
		"password":       func() { s.Password = given.Password },
		"text":           func() { s.Attempts.Text = given.Attempts.Text },
		"cut":            func() { s.Attempts.Cut = given.Attempts.Cut },
		"features":       func() { s.Attempts.Features = given.Attempts.Features },
		"dither":         func() { s.Attempts.Dither = given.Attempts.Dither },
		"method":         func() { s.Methods = given.Methods },
		"protocol":       func() { s.Protocols = given.Protocols },
		"seed":           func() { s.Seed = given.Seed },
		"no-audit":       func() { s.NoAudit = given.NoAudit },
		"timeout":        func() { s.Timeout = given.Timeout },
		"train-timeout":  func() { s.TrainTimeout = given.TrainTimeout },
		"no-sandbox":     func() { s.NoSandbox = given.NoSandbox },
		"allow-read":     func() { s.AllowRead = given.AllowRead },
		"sandbox":        func() { s.Sandbox = given.Sandbox },
		"sandbox-memory": func() { s.SandboxMemory = given.SandboxMemory },
		"sandbox-gpus":   func() { s.SandboxGPUs = given.SandboxGPUs },
	}
	folder, err := runfolder.Open(f.out)
	if errors.Is(err, runfolder.ErrNoRun) {
		// A run that was stopped before it wrote anything starts anew, if anything says what it was.
		if f.settings.Data != "" || f.settings.Source.Name != "" || len(f.settings.Methods)+len(f.settings.Protocols) > 0 {
			return given, nil
		}
		return s, fmt.Errorf("%w; give the whole command again", err)
	} else if err != nil {
		return s, err
	}
	if s, err = harness.StoredSettings(folder); err != nil {
		return s, err
	}
	for flag, override := range overrides {
		if place := a.config.Origin(flag).Place; place == config.CommandLine || place == config.NamedFile {
			override()
		}
	}
	s.Sandbox = s.Sandbox || given.Sandbox
	s.Env, err = resumedVariables(s.Env, given.Env)
	return s, err
}

// resumedVariables asks for the values that the run was given, or its jobs would differ in what the plugins saw.
func resumedVariables(stored, given []string) ([]string, error) {
	var passedOn []string
	for _, entry := range stored {
		name, hadValue := strings.CutSuffix(entry, "=")
		if !hadValue {
			passedOn = append(passedOn, name)
		} else if !slices.ContainsFunc(given, func(now string) bool { return strings.HasPrefix(now+"=", entry) }) {
			return nil, fmt.Errorf("a run keeps no variable's value, so give --env %s=VALUE again", name)
		}
	}
	return append(passedOn, given...), nil
}

func resumeCommand(run *harness.Run) string {
	return document.Command("keybench", "run", "--resume", "--out", run.Folder.Dir)
}

// unfinished adds how to go on to the error that stopped a run.
func unfinished(ctx context.Context, run *harness.Run, onSlurm bool, err error) error {
	if run.Folder == nil || errors.Is(err, runfolder.ErrForeign) {
		return err
	}
	resume := resumeCommand(run)
	if onSlurm {
		resume += " --on slurm"
	}
	if ctx.Err() != nil && !errors.Is(err, slurm.ErrLeft) {
		return exitWith(exitInterrupted, "interrupted; finish the run with: %s", resume)
	}
	return fmt.Errorf("%w\nwhat is done is kept; finish the run with: %s", err, resume)
}
