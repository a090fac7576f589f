package main

import (
	"github.com/keybench/keybench/plugins/methods/control"
	"github.com/keybench/keybench/plugins/methods/distance"
	"github.com/keybench/keybench/plugins/methods/forest"
	"github.com/keybench/keybench/plugins/methods/freetext"
	"github.com/keybench/keybench/plugins/methods/likelihood"
	"github.com/keybench/keybench/plugins/methods/svm"
	"github.com/keybench/keybench/plugins/sdk"
)

// defaultMethods run when the user names none.
var defaultMethods = []string{"random-forest", "oc-svm", "median-vector", "distance-vector"}

func builtinMethods() []sdk.Method {
	return []sdk.Method{
		forest.Method(),
		svm.OneClass(),
		distance.MedianVector(),
		distance.Vector(),
		svm.TwoClass(),
		distance.Manhattan(),
		distance.Euclidean(),
		distance.ScaledManhattan(),
		distance.OutlierCount(),
		distance.Mahalanobis(),
		distance.NearestNeighbor(),
		freetext.ITAD(),
		freetext.GunettiPicardi(),
		likelihood.Method(),
		control.ClockOnly(),
		control.KeysOnly(),
	}
}
