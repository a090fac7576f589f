package protocols

import (
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
)

// trainingBackground is the usable attempts of the training data: those on the keyboard of this name
// if it has one, and otherwise all. A length over 0 cuts every attempt to that.
func (p *planner) trainingBackground(keyboard string, length int) *Background {
	training, name := p.Attempts.Training, "training"
	only := slices.Index(training.Keyboards, keyboard)
	if only >= 0 && len(training.Keyboards) > 1 {
		name += fmt.Sprintf("-keyboard%d", only+1)
	}
	if length > 0 {
		name += fmt.Sprintf("-length%d", length)
	}
	return p.background(name, func(b *Background) {
		b.Data, b.From = p.Attempts, training
		if length > 0 {
			b.Data, b.From, b.oneBlock = truncated(p.Attempts, length), truncated(training, length), true
		}
		for _, typing := range training.Typings {
			if only < 0 || int(typing.Keyboard) == only {
				b.Attempts = append(b.Attempts, training.Usable(typing.From, typing.To)...)
			}
		}
	})
}

// truncated is the attempts, each cut to its first keystrokes.
func truncated(attempts *datasets.Attempts, length int) *datasets.Attempts {
	cut := *attempts
	cut.List = slices.Clone(cut.List)
	for i := range cut.List {
		if attempt := &cut.List[i]; int(attempt.To-attempt.From) > length {
			indexes := attempt.Indexes(cut.Recordings[attempt.Recording].Keystrokes)
			attempt.To = int32(indexes[min(length, len(indexes))-1]) + 1
		}
	}
	return &cut
}
