package protocols

import (
	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/params"
)

// Continuous is a protocol's name.
const Continuous = "continuous"

var continuous = Protocol{
	Name: Continuous, Version: 1,
	Summary: "keystrokes until a typist is locked out",
	Params:  []params.Param{params.Int("rejections", 3, "rejections in a row that lock").Between(1, 1000), impostors},
	Figures: []Figure{
		{Name: "impostor_keystrokes_to_lock", Group: Continuous, Title: "Impostor keystrokes to lock", Count: true},
		{Name: "impostors_never_locked", Group: Continuous, Title: "Impostors never locked"},
		{Name: "owner_locks_per_10000", Group: Continuous, Title: "Owner locks per 10,000", Count: true},
	},
	Layout: Layout{Caption: "rejections in a row lock the typist out"},
	plan: func(p *planner, values params.Values) error {
		for _, k := range p.keyboards {
			if p.Attempts.Text == datasets.Free {
				p.add(p.sameKeyboard(k, values))
			} else {
				p.skip(k.name, k.name, "it needs free text")
			}
		}
		return nil
	},
	measure: func(o Outcome, values params.Values) []float64 { return lockouts(o, values.Int("rejections")) },
}

// lockouts follows each stream, which is locked after so many rejections in a row; the count then restarts.
// The keystrokes to the first lock are the median among the impostors who get locked.
func lockouts(o Outcome, rejections int) []float64 {
	if o.Thresholds == nil {
		return nil
	}
	var firstLocks []int
	var impostors, ownerLocks, ownerKeystrokes int
	for stream, scores := range o.All() {
		threshold := o.Thresholds.Of(stream.Claimed)
		var keystrokes, inARow, locks int
		for i, score := range scores {
			keystrokes += int(o.Probes[int(stream.Probe)+i].Keystrokes)
			if inARow++; score >= threshold {
				inARow = 0
			} else if inARow == rejections {
				if inARow, locks = 0, locks+1; !stream.Genuine() {
					firstLocks = append(firstLocks, keystrokes)
					break
				}
			}
		}
		if stream.Genuine() {
			ownerLocks, ownerKeystrokes = ownerLocks+locks, ownerKeystrokes+keystrokes
		} else {
			impostors++
		}
	}
	return []float64{median(firstLocks), float64(impostors-len(firstLocks)) / float64(impostors), float64(10_000*ownerLocks) / float64(ownerKeystrokes)}
}
