// Package arrays writes a dataset's attempts and a protocol's splits for keybench.load in Python.
package arrays

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
)

// index has the labels of each row, which is a usable attempt.
type index struct {
	Subjects []string `json:"subjects"`
	Typists  []int32  `json:"typists"`
	Sessions []int32  `json:"sessions"`
	Keyboard []string `json:"keyboard"`
	Session  []string `json:"session"`
	Fold     []string `json:"fold"`
	Splits   []*split `json:"splits"`
}

// split is the templates of one result that share a background.
type split struct {
	Case struct {
		Keyboard      string `json:"keyboard"`
		ProbeKeyboard string `json:"probe_keyboard"`
		Variant       string `json:"variant"`
		Fold          string `json:"fold"`
	} `json:"case"`
	Rows map[string][]int32 `json:"rows"`
}

// Write writes the plan of one protocol in parts, each after its size in 8 little-endian bytes: an index in JSON,
// a wire.Setup, and the rows as any number of wire.Attempts.
func Write(w io.Writer, plan *protocols.Plan) error {
	if len(plan.Jobs) == 0 {
		return errors.New(plan.Results[0].Protocol + " does not apply to this data: " + plan.Results[0].NotApplicable)
	}
	data, training := plan.Jobs[0].Background.Data, plan.Jobs[0].Background.From // as the protocol cuts them
	var x index
	parts := []part{x.add(data, trials.FoldName)}
	if len(plan.Jobs[0].Background.Attempts) > 0 && training != data {
		parts = append(parts, x.add(training, func(int) string { return "" }))
	}
	x.Splits = splitsOf(plan, parts[0], parts[len(parts)-1])
	put := func(packed []byte, err error) error {
		if err == nil {
			_, err = w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(packed))), packed...))
		}
		return err
	}
	if err := cmp.Or(put(json.Marshal(x)), put(proto.Marshal(worker.Setup(data, nil, 0)))); err != nil {
		return err
	}
	for _, p := range parts {
		keystrokes := func(row int) datasets.Keystrokes { return p.data.Keystrokes(p.attempts[row]) }
		for _, chunk := range worker.NewPacker(p.data, &wire.MethodTraits{}).Chunks(len(p.attempts), keystrokes) {
			if err := put(proto.Marshal(chunk)); err != nil {
				return err
			}
		}
	}
	return nil
}

// part is the rows of the tested data, or those of --train-data, which follow.
type part struct {
	data *datasets.Attempts
	// attempts has that of each row from the first.
	attempts []int32
	first    int
}

func (x *index) add(data *datasets.Attempts, foldName func(int) string) part {
	p := part{data: data, first: len(x.Typists)}
	for _, typing := range data.Typings {
		for _, number := range data.Usable(typing.From, typing.To) {
			attempt := data.List[number]
			recording := &data.Recordings[attempt.Recording]
			p.attempts, x.Sessions = append(p.attempts, number), append(x.Sessions, attempt.Session)
			x.Typists = append(x.Typists, int32(len(x.Subjects))+typing.Subject)
			x.Keyboard, x.Session = append(x.Keyboard, recording.Keyboard), append(x.Session, recording.Session)
			x.Fold = append(x.Fold, foldName(trials.Fold(typing.Subject)))
		}
	}
	x.Subjects = append(x.Subjects, data.Subjects...)
	return p
}

func splitsOf(plan *protocols.Plan, tested, training part) (splits []*split) {
	var ranked []*split
	bySet := map[string][]*split{}
	for _, planned := range plan.Results {
		if earlier, known := bySet[planned.Set]; known || planned.NotApplicable != "" {
			for _, s := range earlier {
				s.Case.Variant = "" // its variants differ only in which scores they count
			}
			continue
		}
		bySet[planned.Set] = splitsOfResult(plan, planned, tested, training)
		if planned.Variant == protocols.Named(planned.Protocol).RankedVariant {
			ranked = append(ranked, bySet[planned.Set]...)
		} else {
			splits = append(splits, bySet[planned.Set]...)
		}
	}
	return append(ranked, splits...)
}

func splitsOfResult(plan *protocols.Plan, planned protocols.Planned, tested, training part) (splits []*split) {
	var background *protocols.Background
	var s *split
	tried := map[[2]int32]bool{}
	for _, job := range plan.Jobs {
		i := slices.IndexFunc(job.Enrollment.Sets, func(set *protocols.Set) bool { return set.Name == planned.Set })
		if i < 0 {
			continue
		}
		if fold := trials.FoldName(trials.Fold(job.Templates[0].Subject)); job.Background != background {
			background, s = job.Background, &split{Rows: map[string][]int32{"background": job.Background.Attempts, "enrollment": nil, "probes": nil}}
			s.Case.Keyboard, s.Case.ProbeKeyboard, s.Case.Variant, s.Case.Fold = planned.EnrollKeyboard, planned.ProbeKeyboard, planned.Variant, fold
			splits = append(splits, s)
			clear(tried)
		} else if fold != s.Case.Fold {
			s.Case.Fold = ""
		}
		for _, template := range job.Templates {
			s.Rows["enrollment"] = append(s.Rows["enrollment"], template.Attempts...)
			for _, stream := range job.Enrollment.Sets[i].Against(template.Subject) {
				if span := [2]int32{stream.Probe, stream.Probe + stream.Count}; !tried[span] {
					tried[span], s.Rows["probes"] = true, append(s.Rows["probes"], plan.Attempts.Usable(span[0], span[1])...)
				}
			}
		}
	}
	for _, s := range splits {
		s.Rows["background"] = training.rowsOf(s.Rows["background"])
		s.Rows["enrollment"], s.Rows["probes"] = tested.rowsOf(s.Rows["enrollment"]), tested.rowsOf(s.Rows["probes"])
	}
	return splits
}

// rowsOf finds attempts, and lists each once and in order.
func (p part) rowsOf(numbers []int32) []int32 {
	rows := make([]int32, len(numbers))
	for i, number := range numbers {
		row, _ := slices.BinarySearch(p.attempts, number)
		rows[i] = int32(p.first + row)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}
