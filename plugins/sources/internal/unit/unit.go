// Package unit is the parameter "unit" of a source whose format has a unit of time of its own.
package unit

import (
	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

// Param declares it, with the published unit as its default.
func Param(published string) sdk.Param {
	return sdk.String("unit", published, "unit of the times").OneOf(table.UnitNames...)
}
