package datasets

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/datasets/keys"
	"github.com/keybench/keybench/internal/suggest"
)

// series is one measurement along an attempt. Fixed text uses each value, and free text their mean and SD.
type series struct {
	name, group string
	// A time runs from an edge of one keystroke to an edge of the one that is reach later. A channel has no edges.
	from, to edge
	reach    int
}

type edge int

const (
	press edge = iota + 1
	release
)

func (k *Keystrokes) at(e edge) []int64 {
	if e == press {
		return k.Press
	}
	return k.Release
}

var holds = series{"hold", "hold", press, release, 0}

func allSeries() []series {
	all := []series{
		holds,
		{"press-to-press", "press-to-press", press, press, 1},
		{"release-to-press", "release-to-press", release, press, 1},
		{"release-to-release", "release-to-release", release, release, 1},
		{"press-to-release", "press-to-release", press, release, 1},
	}
	for _, name := range ChannelNames {
		group := name
		if slices.Contains(positionChannels, name) {
			group = "position"
		} else if slices.Contains(motionChannels, name) {
			group = "motion"
		}
		all = append(all, series{name: name, group: group})
	}
	return all
}

func (s *series) isChannel() bool { return s.from == 0 }

func (s *series) append(values []float64, k *Keystrokes) []float64 {
	if s.isChannel() {
		return append(values, k.Channels[s.name]...)
	}
	from := k.at(s.from)
	for i, to := range k.at(s.to)[s.reach:] {
		values = append(values, float64(to-from[i])/1000)
	}
	return values
}

// FeatureGroups are the names that a list of features is made of.
var FeatureGroups = []string{
	"standard", "hold", "press-to-press", "release-to-press", "release-to-release", "press-to-release",
	"pressure", "size", "position", "motion", "backspaces", "averages",
}

func parseFeatures(list string) ([]string, error) {
	var groups []string
	for _, group := range strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains(FeatureGroups, group) {
			return nil, suggest.Unknown("feature", group, FeatureGroups)
		}
		groups = append(groups, group)
	}
	return groups, nil
}

// Features turns an attempt into a row of numbers. Times are in milliseconds.
type Features struct {
	// Names tell features apart by position, since key names would spell the password.
	Names []string
	// Groups are the chosen FeatureGroups.
	Groups []string

	each, averaged, summarized []series
	backspaces                 bool
	backspaceKey               int
}

func (a *Attempts) standardGroups() []string {
	if a.Text == Free {
		return []string{"hold", "release-to-press", "backspaces"}
	}
	groups := []string{"hold", "press-to-press", "release-to-press"}
	for _, touch := range []string{"pressure", "size"} {
		if slices.Contains(a.Channels, touch) {
			groups = append(groups, touch)
		}
	}
	return groups
}

func (a *Attempts) chooseFeatures(list string) error {
	asked, _ := parseFeatures(list)
	standard := a.standardGroups()
	if len(asked) == 0 || slices.Contains(asked, "standard") {
		asked = append(asked, standard...)
	}
	f := Features{backspaceKey: slices.Index(a.KeyNames, keys.Backspace)}
	f.Groups = slices.DeleteFunc(slices.Clone(FeatureGroups[1:]), func(g string) bool { return !slices.Contains(asked, g) })
	f.backspaces = slices.Contains(asked, "backspaces")
	chosen, err := a.seriesOf(f.Groups)
	if err != nil {
		return err
	}
	if slices.Contains(asked, "averages") {
		if f.averaged = chosen; len(chosen) == 0 {
			f.averaged, _ = a.seriesOf(standard) // the standard groups are always there
		}
	}
	if a.Text == Fixed {
		f.each = chosen
	} else if len(chosen) > 0 {
		f.summarized, f.averaged = chosen, nil // free text has its averages anyway
		f.Groups = slices.DeleteFunc(f.Groups, func(g string) bool { return g == "averages" })
	}
	f.name(len(a.fixedKeys))
	if a.Features = f; !slices.Equal(f.Groups, standard) {
		a.Custom.Features = strings.Join(f.Groups, ",")
	}
	return nil
}

func (a *Attempts) seriesOf(groups []string) ([]series, error) {
	var chosen []series
	for _, group := range groups {
		members := slices.DeleteFunc(allSeries(), func(s series) bool { return s.group != group })
		present := slices.DeleteFunc(slices.Clone(members), func(s series) bool { return s.isChannel() && !slices.Contains(a.Channels, s.name) })
		if len(members) > 0 && len(present) == 0 {
			return nil, fmt.Errorf("--features %s: not every keystroke in this dataset has it", group)
		}
		chosen = append(chosen, present...)
	}
	return chosen, nil
}

func (f *Features) name(keystrokes int) {
	for _, s := range f.each {
		for i := range keystrokes - s.reach {
			f.Names = append(f.Names, fmt.Sprintf("%s[%d]", s.name, i))
		}
	}
	for _, s := range f.summarized {
		f.Names = append(f.Names, s.name+"-mean", s.name+"-sd")
	}
	for _, s := range f.averaged {
		f.Names = append(f.Names, s.name+"-mean")
	}
	if f.backspaces {
		f.Names = append(f.Names, "backspaces")
	}
}

// Append adds one attempt's features to row.
func (f *Features) Append(row []float64, k Keystrokes) []float64 {
	for _, s := range f.each {
		row = s.append(row, &k)
	}
	// The values of a series borrow the end of the row until they are summed up.
	for _, s := range f.summarized {
		grown := s.append(row, &k)
		values := grown[len(row):]
		mean, sd := values[0], 0.0
		if len(values) > 1 {
			mean, sd = stat.PopMeanStdDev(values, nil)
		}
		row = append(grown[:len(row)], mean, sd)
	}
	for _, s := range f.averaged {
		grown := s.append(row, &k)
		row = append(grown[:len(row)], stat.Mean(grown[len(row):], nil))
	}
	if f.backspaces {
		count := 0
		for _, key := range k.Keys {
			if int(key) == f.backspaceKey {
				count++
			}
		}
		row = append(row, 100*float64(count)/float64(k.Len()))
	}
	return row
}
