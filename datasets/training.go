package datasets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets/keys"
)

// Without returns the dataset less some subjects. It shares the keystrokes, and keeps the keys, channels and fingerprint of the whole.
func (d *Dataset) Without(subjects map[string]bool) *Dataset {
	rest := *d
	if len(subjects) > 0 {
		rest.Recordings = slices.DeleteFunc(slices.Clone(d.Recordings), func(r Recording) bool { return subjects[r.Subject] })
		rest.Subjects = nil
		rest.listLabels()
	}
	return &rest
}

// TrainOn sets Training to another dataset, with the text, cut, features and dither of these attempts.
// The options are those that made them.
func (a *Attempts) TrainOn(d *Dataset, options Options) error {
	t := &Attempts{Dataset: d, Text: a.Text, Cut: a.Cut, Features: a.Features}
	if err := t.matchText(a, options); err != nil {
		return err
	}
	for _, s := range slices.Concat(a.Features.each, a.Features.averaged, a.Features.summarized) {
		if s.isChannel() && !slices.Contains(d.Channels, s.name) {
			return fmt.Errorf("not every keystroke has the channel %s, which is among the features: choose others with --features", s.name)
		}
	}
	t.Features.backspaceKey = slices.Index(d.KeyNames, keys.Backspace)
	t.setDither(a.ditherWidth)
	if t.cutRecordings(); !slices.ContainsFunc(t.List, func(attempt Attempt) bool { return !attempt.Failed }) {
		if a.Text == Fixed {
			return errors.New("no one in it types the tested data's password, so the features would not match; --text free compares any typing")
		}
		return fmt.Errorf("none of its recordings is long enough for the tested data's cut of %s", a.Cut)
	}
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.KeyNames, d.KeyNames))))
	if len(names) > MaxKeys {
		return fmt.Errorf("it and the tested data have over %d different keys", MaxKeys)
	}
	channels := slices.DeleteFunc(slices.Clone(a.Channels), func(name string) bool { return !slices.Contains(d.Channels, name) })
	a.Shown = Shown{KeyNames: names, Keys: indexesIn(names, a.KeyNames), Channels: channels}
	t.Shown = Shown{KeyNames: names, Keys: indexesIn(names, d.KeyNames), Channels: channels}
	a.Training, a.Custom.TrainData = t, d.Fingerprint
	return nil
}

func (a *Attempts) matchText(tested *Attempts, options Options) error {
	if tested.Text == Fixed {
		for _, key := range tested.fixedKeys {
			index, found := slices.BinarySearch(a.KeyNames, tested.KeyNames[key])
			if !found {
				index = MaxKeys // which no keystroke has
			}
			a.fixedKeys = append(a.fixedKeys, uint16(index))
		}
		return nil
	}
	own := &Attempts{Dataset: a.Dataset}
	if err := own.chooseText(options.Text); err != nil || own.Text == Fixed {
		return errors.New("it is fixed text, and the tested data free text: add --text free to train on it all the same")
	}
	if options.Cut == "" && a.Cut == (Cut{}) {
		// Short recordings stay whole, and long ones must give attempts of about their size.
		return a.chooseCut("")
	}
	return nil
}

func indexesIn(sorted, names []string) []uint16 {
	indexes := make([]uint16, len(names))
	for i, name := range names {
		index, _ := slices.BinarySearch(sorted, name)
		indexes[i] = uint16(index)
	}
	return indexes
}
