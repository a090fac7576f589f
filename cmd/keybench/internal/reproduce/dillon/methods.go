package dillon

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
)

// methods starts the ordinary plugins, with the paper's parameters.
type methods struct {
	catalog harness.Catalog
	options launch.Options
}

// method is a plugin's process, fed with rows of the paper's own features.
type method struct{ process *client.Method }

func (m methods) oneClassSVM(ctx context.Context) (method, error) {
	given := map[string]string{"nu": "0.01", "gamma": "0.8", "standardize": "false"}
	return m.start(ctx, "oc-svm", given, []string{"component 1", "component 2"})
}

// forest sets whatever is enrolled against these other windows.
func (m methods) forest(ctx context.Context, other rows) (method, error) {
	forest, err := m.start(ctx, "random-forest", nil, featureNames)
	if err != nil {
		return forest, err
	}
	oneTypist := wire.Append(nil, make([]int32, len(other)))
	background := []*wire.TrainRequest{{Attempts: pack(other), Typists: oneTypist, Sessions: oneTypist}}
	if err = forest.process.Train(ctx, slices.Values(background)); err != nil {
		forest.close()
	}
	return forest, err
}

func (m methods) start(ctx context.Context, name string, given map[string]string, features []string) (method, error) {
	request, err := m.catalog.Request(plugin.Method, params.Spec{Name: name, Given: given})
	if err != nil {
		return method{}, err
	}
	builtin, started, err := plugin.Open(ctx, request, nil, snapshot.Options{Launch: m.options})
	if err == nil && builtin.Failure != nil {
		err = builtin.Failure
	}
	if err != nil {
		return method{}, fmt.Errorf("method %s: %w", name, err)
	}
	process, err := client.NewMethod(started, m.options.Timeout, 0)
	if err != nil {
		return method{}, err
	}
	_, err = process.Configure(ctx, &wire.Setup{Parameters: builtin.Values.Texts(), Text: wire.Text_TEXT_FREE, FeatureNames: features})
	if err != nil {
		process.Close()
		return method{}, fmt.Errorf("method %s: %w", name, err)
	}
	return method{process}, nil
}

func (m method) enroll(ctx context.Context, r rows, seed uint64) (importances []float64, err error) {
	enrolled, importances, err := m.process.Enroll(ctx, pack(r), seed)
	if err == nil && !enrolled {
		err = errors.New("the method cannot train on its windows")
	}
	return importances, err
}

func (m method) score(ctx context.Context, r rows) ([]float64, error) {
	return m.process.Score(ctx, pack(r))
}

func (m method) close() { m.process.Close() }

func pack(r rows) *wire.Attempts {
	return &wire.Attempts{Count: uint32(len(r)), Features: wire.Append(nil, slices.Concat(r...))}
}
