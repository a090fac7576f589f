package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/arrays"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/python"
	"github.com/keybench/keybench/protocols"
)

func (a *app) sdkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sdk",
		Short:   "Print a folder from which a notebook can import the Python package",
		Example: `  PYTHONPATH=$(keybench sdk) jupyter lab`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			cache, cacheErr := os.UserCacheDir()
			self, err := os.Executable()
			if err = cmp.Or(cacheErr, err); err != nil {
				return err
			}
			folder, err := python.Install(filepath.Join(cache, "keybench"), self)
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, folder)
			}
			return err
		},
	}
	cmd.AddCommand(a.arraysCommand())
	return cmd
}

// arraysCommand is what keybench.load runs.
func (a *app) arraysCommand() *cobra.Command {
	var f pluginFlags
	cmd := &cobra.Command{Use: "arrays --out FILE", Hidden: true, Args: cobra.NoArgs}
	f.add(cmd, harness.ReadsData, "protocol", "train-data")
	out := cmd.Flags().String("out", "", "the `FILE` to write")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		specs := f.settings.Protocols
		if len(specs) == 0 {
			specs = []params.Spec{{Name: protocols.Default}}
		}
		chosen, err := protocols.Choose(specs)
		if err = cmp.Or(err, checkNewFile(*out)); err != nil {
			return err
		} else if len(chosen) > 1 {
			return errors.New("load takes one protocol; give evaluate any others")
		}
		data, settings, err := f.load(cmd)
		if err != nil {
			return err
		}
		a.warnOfDrops(data)
		attempts, err := data.Cut(settings)
		if err != nil {
			return err
		}
		plan, err := protocols.NewPlan(attempts, chosen)
		if err != nil {
			return err
		}
		return runfolder.WriteStream(*out, 0o600, func(w io.Writer) error { return arrays.Write(w, plan) })
	}
	return cmd
}
