package attributes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards/analysis"
)

const (
	// MaxGroups is the most that an attribute may make.
	MaxGroups = 1000
	// mostCodes is how many different numbers are still taken as names, such as 0 and 1, and not put in bands.
	mostCodes = 7
)

// By is a column, and for numbers the values at which a new band starts.
type By struct {
	Column string
	Cuts   []float64
}

// ParseBy reads COLUMN[:25,40]. A colon that no number follows is part of the name.
func ParseBy(text string) (By, error) {
	colon := strings.LastIndexByte(text, ':')
	cuts := strings.TrimSpace(text[colon+1:])
	if colon < 0 || cuts == "" || !strings.ContainsAny(cuts[:1], "0123456789-+.") {
		return By{Column: text}, nil
	}
	by := By{Column: strings.TrimSpace(text[:colon])}
	for word := range strings.SplitSeq(cuts, ",") {
		cut, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || math.IsNaN(cut) || math.IsInf(cut, 0) || by.Cuts != nil && cut <= slices.Max(by.Cuts) {
			return By{}, fmt.Errorf("%q: after the colon come rising numbers at which a band starts, as in age:25,40", text)
		}
		by.Cuts = append(by.Cuts, cut)
	}
	if by.Column == "" {
		return By{}, errors.New("name a column before the colon, as in age:25,40")
	}
	return by, nil
}

// Request names a table and what to take from it. SubjectColumn is empty for any of the usual names.
type Request struct {
	Path, SubjectColumn string
	By                  By
}

// Group sorts subjects by their value. A subject may have many rows, in any sheets of a workbook, if they agree.
func Group(request Request, subjects []string) (*analysis.Grouping, error) {
	r, err := read(request, subjects, request.By.Cuts != nil)
	if err == nil && !r.numbers && r.holdsMeasurements() {
		r, err = read(request, subjects, true)
	}
	if err != nil {
		return nil, err
	}
	g := &analysis.Grouping{By: r.column, Of: slices.Repeat([]int{-1}, len(subjects))}
	if r.numbers {
		r.intoBands(g)
	} else {
		r.intoCategories(g)
	}
	if len(g.Names) > MaxGroups {
		return nil, fmt.Errorf("%s: %q makes %s groups, and the limit is %s", r.Path, r.column, document.Count(len(g.Names)), document.Count(MaxGroups))
	}
	return g, r.accountForTheRest(g, subjects)
}

// counts has how many subjects have each value.
func (r *reading) counts() map[string]int {
	counts := map[string]int{}
	for _, c := range r.cells {
		counts[c.text]++
	}
	delete(counts, "")
	return counts
}

// holdsMeasurements reports whether the values are mostly numbers, and too many to be codes.
func (r *reading) holdsMeasurements() bool {
	numbers, counts := 0, r.counts()
	for text := range counts {
		if _, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64); err == nil {
			numbers++
		}
	}
	return numbers > mostCodes && 2*numbers > len(counts)
}

func (r *reading) intoBands(g *analysis.Grouping) {
	values := map[int]float64{}
	for subject, c := range r.cells {
		if value, err := strconv.ParseFloat(c.text, 64); err == nil {
			values[subject] = value
		}
	}
	cuts := r.By.Cuts
	if cuts == nil {
		cuts = thirds(slices.Sorted(maps.Values(values)))
		g.Notes = append(g.Notes, fmt.Sprintf("The numbers in %q are cut into thirds of the subjects; choose other bands as in --by %s",
			r.column, document.Command(r.column+":"+spell(cuts[0]))))
	}
	g.Names = []string{"under " + spell(cuts[0])}
	for i, cut := range cuts[1:] {
		g.Names = append(g.Names, spell(cuts[i])+" to under "+spell(cut))
	}
	g.Names = append(g.Names, spell(cuts[len(cuts)-1])+" and over")
	for subject, value := range values {
		g.Of[subject] = sort.Search(len(cuts), func(i int) bool { return cuts[i] > value })
	}
}

// thirds cuts sorted values, leaving something under the first cut however common the lowest is.
func thirds(sorted []float64) []float64 {
	second := sorted[max(0, slices.IndexFunc(sorted, func(x float64) bool { return x > sorted[0] }))]
	return slices.Compact([]float64{max(second, sorted[len(sorted)/3]), max(second, sorted[2*len(sorted)/3])})
}

// intoCategories gives each its commonest spelling.
func (r *reading) intoCategories(g *analysis.Grouping) {
	counts, isCode := r.counts(), regexp.MustCompile(`^[A-Z]{2}$`).MatchString
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	if len(values) == 1 || slices.ContainsFunc(values, func(value string) bool { return !isCode(value) }) {
		values = slices.DeleteFunc(values, func(value string) bool { return value == ambiguousBlank })
	}
	places := map[string]int{}
	for _, value := range values {
		if _, seen := places[category(value)]; !seen {
			places[category(value)], g.Names = 0, append(g.Names, value)
		}
	}
	slices.SortFunc(g.Names, datasets.CompareNatural)
	for place, name := range g.Names {
		places[category(name)] = place
	}
	for subject, c := range r.cells {
		if place, ok := places[category(c.text)]; ok {
			g.Of[subject] = place
		}
	}
}

// accountForTheRest says who is in no group, and fails where the table seems to mean other ids.
func (r *reading) accountForTheRest(g *analysis.Grouping, subjects []string) error {
	var absent, blank []string
	total := len(subjects)
	for subject, name := range subjects {
		switch spelled, similar := r.strangers[subject]; {
		case name == "": // a gap in a score file's numbering
			total--
		case g.Of[subject] >= 0:
		case r.cells[subject].line > 0:
			blank = append(blank, name)
		case similar:
			return fmt.Errorf("%s: the table has a subject %q, and the run %q: ids are text, so spell them alike", r.Path, spelled, name)
		default:
			absent = append(absent, name)
		}
	}
	switch {
	case len(absent) == total:
		return fmt.Errorf("%s: no row is for a subject of the run, such as %q: spell the ids as the data does, or name their column with --subject-column", r.Path, absent[0])
	case len(absent)+len(blank) == total:
		return fmt.Errorf("%s: no subject of the run has a value in %q", r.Path, r.column)
	}
	for i, names := range [][]string{absent, blank} {
		if lacks := []string{"no row", "no value"}[i]; len(names) > 0 {
			g.Notes = append(g.Notes, fmt.Sprintf("In no group, with %s in the table: %s of %s subjects, such as %q", lacks, document.Count(len(names)), document.Count(total), names[0]))
		}
	}
	return nil
}
