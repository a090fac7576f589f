package datasets

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// subjectsTyping has a subject for each text. A < is a backspace.
func subjectsTyping(t *testing.T, texts ...string) *Dataset {
	var b Builder
	for subject, text := range texts {
		r := Recording{Subject: fmt.Sprint(subject)}
		for i := range int64(len(text)) {
			r.Keys, r.Press, r.Release = append(r.Keys, uint16(i)), append(r.Press, i*200_000), append(r.Release, i*200_000+80_000+int64(subject))
		}
		names := strings.Split(strings.ReplaceAll(strings.Join(strings.Split(text, ""), " "), "<", "backspace"), " ")
		if err := b.Add(names, []Recording{r}); err != nil {
			t.Fatal(err)
		}
	}
	d, err := b.Build(0)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTrainingDataIsMatchedByKeyName(t *testing.T) {
	spell := func(a *Attempts) (texts []string) {
		for _, attempt := range a.Usable(0, int32(len(a.List))) {
			k, text := a.Keystrokes(attempt), ""
			for _, key := range k.Keys {
				text += a.Shown.KeyNames[a.Shown.Keys[key]]
			}
			texts = append(texts, text)
		}
		return texts
	}
	for _, c := range []struct{ tested, training, want string }{
		{"xyz xyz xyz", "xyz abc xyz", "[xyz xyz xyz] [xyz xyz]"},
		{"xy za", "bz c<", "[xy za] [bz cbackspace]"},
		{"xyz xyz xyz", "xzy xzy xzy", "no one in it types the tested data's password"},
		{"xyz xyz xyz", "xy xy xy", "no one in it types the tested data's password"},
		{"xy za", "abc abc abc", "it is fixed text"},
	} {
		a, err := NewAttempts(subjectsTyping(t, strings.Fields(c.tested)...), Options{})
		if err == nil {
			err = a.TrainOn(subjectsTyping(t, strings.Fields(c.training)...), Options{})
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(spell(a), spell(a.Training))
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
		if err == nil && a.Text == Free {
			if row := a.Training.Features.Append(nil, a.Training.Keystrokes(1)); row[slices.Index(a.Features.Names, "backspaces")] != 50 {
				t.Errorf("the features are %v", row)
			}
		}
	}
}
