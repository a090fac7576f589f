package plugins_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/plugins/params"
)

func TestMain(m *testing.M) {
	plugins.ServeIfAsked()
	m.Run()
}

// This ranks two built-in methods on generated typists. The program's main must begin with plugins.ServeIfAsked().
func Example() {
	catalog, err := plugins.Catalog()
	if err != nil {
		panic(err)
	}
	out, err := os.MkdirTemp("", "run")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(out)

	settings := harness.DefaultSettings()
	settings.Source = params.Spec{Name: "abm", Given: map[string]string{"subjects": "12", "keyboards": "laptop"}}
	settings.Methods = []params.Spec{{Name: "euclidean"}, {Name: "scaled-manhattan"}}
	card, err := harness.Benchmark(context.Background(), settings, harness.Options{Catalog: catalog, Out: out})
	if err != nil {
		panic(err)
	}
	for _, place := range card.Ranking.Methods {
		fmt.Println(place.Rank, place.Method)
	}
	// Output:
	// 1 scaled-manhattan
	// 2 euclidean
}
