package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/ownfile"
	"github.com/keybench/keybench/internal/plots"
)

// plotFlags say where and how plots are saved as files.
type plotFlags struct{ dir, format string }

func (f *plotFlags) add(cmd *cobra.Command, dirHelp string) {
	formats := []string{plots.SVG, plots.PDF}
	f.format = plots.SVG
	cmd.Flags().StringVar(&f.dir, "plots", "", dirHelp)
	cmd.Flags().Var(choice{&f.format, formats}, "plot-format", "the `FORMAT` of the files in --plots: "+strings.Join(formats, ", "))
	complete(cmd, "plot-format", formats)
}

func (f *plotFlags) save(name string, content []byte) error {
	return ownfile.Write(filepath.Join(f.dir, name), content)
}
