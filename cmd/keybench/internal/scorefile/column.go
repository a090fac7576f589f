package scorefile

import (
	"math"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

// column sums up the cells of one column.
type column struct {
	number int
	// name is empty without a header.
	name string
	// Every cell that is not empty is one of numbers, failed and texts.
	numbers, failed, texts int
	// Of the numbers, fractions are not whole, and decimals are written with decimals, as 2.0 is.
	fractions, decimals int
	labels              [labelCount]int
	// The numbers go from first to latest, by equal steps unless uneven.
	first, latest, step float64
	uneven              bool
	// index is a column that only numbers the rows.
	index bool
}

func (c *column) add(cell string) {
	c.labels[parseLabel(cell)]++
	x, ok := parseNumber(cell)
	switch {
	case cell == "":
	case ok && !math.IsNaN(x-x):
		if x != math.Trunc(x) {
			c.fractions++
		}
		if strings.ContainsAny(cell, ".,eE") {
			c.decimals++
		}
		if c.numbers++; c.numbers == 1 {
			c.first = x
		} else if c.numbers == 2 {
			c.step = x - c.first
		}
		c.uneven = c.uneven || c.numbers > 1 && math.Abs(x-c.latest-c.step) >= math.Abs(c.step)/20
		c.latest = x
	case isScore(cell):
		c.failed++
	default:
		c.texts++
	}
}

func (c *column) String() string { return "column " + strconv.Itoa(c.number+1) }

func (c *column) named(names ...string) bool { return table.Header{c.name}.Index(names...) == 0 }

// A column goes by most of its cells, so that a stray one is an error at its line, and not another layout.
func (c *column) numeric() bool    { return c.numbers+c.failed > c.texts || 9*c.fractions > c.texts }
func (c *column) fractional() bool { return c.numeric() && c.fractions > 0 }
func (c *column) labelled() bool   { return 9*c.labels[noLabel] < c.flags()+c.words() }

func (c *column) flags() int { return c.labels[flagSet] + c.labels[flagClear] + c.labels[flagMinus] }
func (c *column) words() int {
	return c.labels[genuineWord] + c.labels[impostorWord] + c.labels[attackWord]
}
func (c *column) worded() bool { return c.labelled() && c.words() > c.flags() }

// bothKinds reports whether the column holds labels of genuine and of impostor trials.
func (c *column) bothKinds() bool {
	return c.labelled() && c.labels[flagSet]+c.labels[genuineWord] > 0 && c.labels[flagClear]+c.labels[flagMinus]+c.labels[impostorWord] > 0
}

// evenlySpaced is true of an index, and of a histogram's bins.
func (c *column) evenlySpaced() bool { return c.numeric() && c.numbers >= 4 && !c.uneven }
