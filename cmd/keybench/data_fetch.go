package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/fetch"
)

func (a *app) dataFetchCommand() *cobra.Command {
	var url, cache string
	cmd := &cobra.Command{
		Use:   "fetch cmu",
		Short: "Download a published dataset into the cache, check it, and print its path",
		Example: `  keybench data fetch cmu
  keybench run --data "$(keybench data fetch cmu)"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dataset, err := fetch.Named(args[0])
			if err != nil {
				return err
			}
			if cache == "" {
				if cache, err = fetch.DefaultCache(); err != nil {
					return fmt.Errorf("%w: name a folder with --cache", err)
				}
			}
			dataset.URL = cmp.Or(url, dataset.URL)
			path, err := dataset.Get(cmd.Context(), cache)
			if err != nil {
				return err
			}
			_, _ = fmt.Fprintln(a.stderr, dataset.Credit)
			_, err = fmt.Fprintln(a.stdout, path)
			return err
		},
	}
	cmd.Flags().StringVar(&url, "url", "", "download from this `URL`, such as a mirror, and not from the authors' site")
	cmd.Flags().StringVar(&cache, "cache", "", "the `DIR` to keep datasets in (default: keybench/data in your cache folder)")
	return cmd
}
