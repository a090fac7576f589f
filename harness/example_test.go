package harness_test

import (
	"context"
	"fmt"
	"os"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/plugins/params"
)

// Several runs can share one reading of the data. The program's main must begin with plugins.ServeIfAsked.
func ExampleLoad() {
	ctx, settings := context.Background(), harness.DefaultSettings()
	settings.Source = params.Spec{Name: "abm", Given: map[string]string{"subjects": "4", "keystrokes": "200"}}
	options := harness.Options{Catalog: must(plugins.Catalog())}
	options.Data = must(harness.Load(ctx, options.Catalog, settings))
	options.Attempts = must(options.Data.Cut(settings))

	for _, method := range []string{"manhattan", "euclidean"} {
		settings.Methods, options.Out = []params.Spec{{Name: method}}, must(os.MkdirTemp("", "run"))
		defer os.RemoveAll(options.Out)
		card := must(harness.Benchmark(ctx, settings, options))
		fmt.Println(card.Results[0].Method, card.Results[0].Status)
	}
	// Output:
	// manhattan ok
	// euclidean ok
}
