// Miscounter is a method that prints before it serves, and returns one score too many.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/sdk"
)

func init() { fmt.Print("loading... 1") }

type model struct{}

func (m model) Enroll([]sdk.Attempt, *rand.Rand) (sdk.Template, error) { return m, nil }

func (model) Score(attempts []sdk.Attempt) ([]float64, error) {
	fmt.Println("scoring")
	return make([]float64, len(attempts)+1), nil
}

func main() {
	sdk.Serve(sdk.Method{Name: "miscounter", New: func(sdk.Setup) (sdk.Model, error) { return model{}, nil }})
}
