package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
)

// datasets is a repeatable flag that takes mappings.
type datasets []string

func (datasets) String() string           { return "" }
func (datasets) Type() string             { return "datasetArray" }
func (d *datasets) Set(text string) error { *d = append(*d, text); return nil }

func (d *datasets) SetFromFile(value config.Value) error {
	return d.Set(value.Fields["name"] + "=" + value.Path(value.Text+value.Fields["path"]))
}

type loaded struct {
	dir   string
	data  datasets
	seeds []uint
	own   struct {
		Limit int `yaml:"limit"`
	}
}

func load(t *testing.T, text string) (*loaded, error) {
	l := &loaded{dir: t.TempDir()}
	path := filepath.Join(l.dir, "named.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	root := &cobra.Command{Use: "tool", SilenceErrors: true, SilenceUsage: true}
	root.PersistentFlags().String("config", "", "")
	sub := &cobra.Command{Use: "many", Annotations: map[string]string{config.OwnKeys: "yes"}, RunE: func(cmd *cobra.Command, _ []string) error {
		c, err := config.Load(cmd, config.Rules{Reaches: func(string, *pflag.Flag, string) bool { return true }})
		if err != nil {
			return err
		}
		return c.Section("many", &l.own)
	}}
	sub.Flags().Var(&l.data, "data", "")
	sub.Flags().UintSliceVar(&l.seeds, "seed", nil, "")
	root.AddCommand(sub)
	config.Watch(root)
	root.SetArgs([]string{"many", "--config", path})
	return l, root.Execute()
}

const lists = "seed: [1, 010]\nmany:\n  limit: 011\n  data:\n    - a.csv\n    - {name: b, path: b.csv}\n"

func TestListsOfMappingsAndNumbers(t *testing.T) {
	l, err := load(t, lists)
	want := datasets{"=" + filepath.Join(l.dir, "a.csv"), "b=" + filepath.Join(l.dir, "b.csv")}
	if err != nil || !slices.Equal(l.data, want) || !slices.Equal(l.seeds, []uint{1, 10}) || l.own.Limit != 11 {
		t.Errorf("got %+v, %v", l, err)
	}
}

func FuzzFile(f *testing.F) {
	for _, text := range []string{lists, "", "---\n", "seed: &a [*a]", "many: &a {data: *a}", "data: {a: {1: [2]}}", "? [a]\n: b", "many: {limit: [1]}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := load(t, text); err != nil && !strings.Contains(err.Error(), "named.yaml") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
