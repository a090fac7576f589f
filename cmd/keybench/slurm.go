package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/slurm"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/plugins"
)

// slurmTaskName is the hidden command that a task of a job array runs.
const slurmTaskName = "__slurm-task"

func (a *app) slurmTaskCommand() *cobra.Command {
	return &cobra.Command{
		Use: slurmTaskName + " PREPARED I/N", Hidden: true, Args: cobra.ExactArgs(2),
		PersistentPreRun: func(*cobra.Command, []string) {}, // the prepared file stands in for the config
		RunE: func(cmd *cobra.Command, args []string) error {
			catalog, err := plugins.Catalog()
			if err != nil {
				return err
			}
			return slurm.Work(cmd.Context(), args[0], args[1], harness.Options{Catalog: catalog, Version: version(), OnFailure: a.showFailure})
		},
	}
}

// cluster returns nil for a run on this machine. A run whose login dropped goes on where it was.
func (a *app) cluster(f *runFlags) (*slurm.Config, error) {
	config, asked := slurm.DefaultConfig(), f.on == "slurm"
	if asked && f.shard != "" {
		return nil, errors.New("--shard and --on slurm do not go together: keybench makes the array's shards itself")
	}
	if f.resume && f.shard == "" {
		if earlier, abandoned := slurm.Abandoned(f.out); abandoned && slurm.Available() == nil {
			config, asked = earlier, true
		}
	}
	if !asked {
		return nil, nil
	} else if f.settings.Debug {
		return nil, errors.New("--debug needs this terminal, so it does not go with --on slurm")
	}
	stored := config.Flags
	config.Flags = nil
	if err := a.config.Section("slurm", &config); err != nil {
		return nil, err
	}
	inFile := config.Flags != nil
	if !inFile {
		config.Flags = stored
	}
	if err := config.Check(); err != nil {
		return nil, err
	}
	if loosening := document.OneLine(strings.Join(config.Loosening(), " ")); loosening != "" && !inFile {
		return nil, fmt.Errorf("the run was submitted with %s, which may loosen protection: name its config file again with --config", loosening)
	} else if loosening != "" && !a.config.Named {
		return nil, notFromAFoundFile(a.config.Path + ": slurm.flags: " + loosening)
	}
	if config.Scratch != "" {
		config.Scratch = a.config.BesideFile(config.Scratch)
	}
	return &config, slurm.Available()
}

// onSlurm calls drive with the options for this program.
func (a *app) onSlurm(config slurm.Config, jobs int, progress *progress, drive func(slurm.Options) error) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return drive(slurm.Options{
		Config: config, Command: []string{self, slurmTaskName}, Jobs: jobs,
		Say: func(message string) {
			progress.clear()
			a.say("%s", message)
		},
		Status: func(ended, total int, detail string) {
			progress.show(ended, total)
			progress.describe("Slurm tasks: " + detail)
		},
	})
}
