package harness_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/plugins/params"
)

func TestMain(m *testing.M) {
	plugins.ServeIfAsked()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func smallRun(t *testing.T) (harness.Settings, harness.Options) {
	settings := harness.DefaultSettings()
	settings.Source = must(params.ParseSpec("abm,subjects=6,sessions=4,keystrokes=200,keyboards=laptop"))
	settings.Methods = []params.Spec{{Name: "manhattan"}, must(params.ParseSpec("random-forest,trees=3"))}
	settings.Protocols, settings.AuditBuiltins = []params.Spec{{Name: "relearning"}}, true
	return settings, harness.Options{Catalog: must(plugins.Catalog()), Out: filepath.Join(t.TempDir(), "run")}
}

func TestShardsOnSharedDataGiveTheWholeRunsScorecard(t *testing.T) {
	t.Parallel()
	settings, options := smallRun(t)
	whole := must(must(harness.Benchmark(t.Context(), settings, options)).JSON())

	options.Data = must(harness.Load(t.Context(), options.Catalog, settings))
	options.Attempts = must(options.Data.Cut(settings))
	options.Out, options.Join, options.Jobs = t.TempDir(), true, 3
	for _, shard := range []harness.Shard{{Index: 2, Count: 2}, {Index: 1, Count: 2}} {
		run := must(harness.Prepare(t.Context(), settings, options))
		defer run.Close()
		must(0, run.Open())
		before := len(must(run.Pending(shard)))
		must(0, run.Work(t.Context(), shard))
		if after := len(must(run.Pending(shard))); before == 0 || after != 0 {
			t.Errorf("shard %d had %d tasks, and has %d left", shard.Index, before, after)
		}
	}
	if parts := must(must(harness.Benchmark(t.Context(), settings, options)).JSON()); !bytes.Equal(whole, parts) {
		t.Error("the scorecards differ")
	}
}

func TestBadUsageLeavesNoTrace(t *testing.T) {
	t.Parallel()
	for _, method := range []string{"manhatan", "oc-svm,nu=7", "manhattan", "oc-svm,as="} {
		settings, options := smallRun(t)
		settings.Methods = append(settings.Methods, must(params.ParseSpec(method)))
		if _, err := harness.Benchmark(t.Context(), settings, options); err == nil {
			t.Errorf("%s was accepted", method)
		}
		if _, err := os.Stat(options.Out); err == nil {
			t.Errorf("%s left a run folder", method)
		}
	}
}
