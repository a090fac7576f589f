package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/overlap"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/plugins/wire"
)

func (a *app) dataDigestsCommand() *cobra.Command {
	var f pluginFlags
	var out string
	cmd := &cobra.Command{
		Use:     "digests --out FILE",
		Short:   "Write digests that tell whose typing a method was pretrained or tuned on, and reveal none of it",
		Example: "  keybench data digests --data typing.csv --subjects train.txt --out train" + wire.DigestsSuffix,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if filepath.Ext(out) != wire.DigestsSuffix {
				return fmt.Errorf("name the file to write, as in --out train%s: a method's claim is a file only if it ends so", wire.DigestsSuffix)
			}
			if err := checkNewFile(out); err != nil {
				return err
			}
			data, _, err := f.load(cmd)
			if err != nil {
				return err
			}
			a.warnOfDrops(data)
			digests := overlap.NewDigests(data.Dataset)
			if len(digests) == 0 {
				return errors.New("the data has too little typing for a digest that hides it")
			}
			return runfolder.WriteStream(out, 0o666, digests.Write)
		},
	}
	f.add(cmd, harness.StartsPlugins, "data", "source", "password", "subjects")
	cmd.Flags().StringVar(&out, "out", "", "the `FILE` to write, ending in "+wire.DigestsSuffix)
	return cmd
}
