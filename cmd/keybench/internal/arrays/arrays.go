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
	data := plan.Jobs[0].Background.Data // as the protocol cuts it
	x, attempts := label(data)
	x.Splits = splitsOf(plan, attempts)
	put := func(part []byte, err error) error {
		if err == nil {
			_, err = w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(part))), part...))
		}
		return err
	}
	if err := cmp.Or(put(json.Marshal(x)), put(proto.Marshal(worker.Setup(data, nil, 0)))); err != nil {
		return err
	}
	keystrokes := func(row int) datasets.Keystrokes { return data.Keystrokes(attempts[row]) }
	for _, chunk := range worker.NewPacker(data, &wire.MethodTraits{}).Chunks(len(attempts), keystrokes) {
		if err := put(proto.Marshal(chunk)); err != nil {
			return err
		}
	}
	return nil
}

// label also returns the attempt of each row.
func label(data *datasets.Attempts) (x index, attempts []int32) {
	x.Subjects = data.Subjects
	for _, typing := range data.Typings {
		for _, number := range data.Usable(typing.From, typing.To) {
			attempt := data.List[number]
			recording := &data.Recordings[attempt.Recording]
			attempts, x.Typists, x.Sessions = append(attempts, number), append(x.Typists, typing.Subject), append(x.Sessions, attempt.Session)
			x.Keyboard, x.Session = append(x.Keyboard, recording.Keyboard), append(x.Session, recording.Session)
			x.Fold = append(x.Fold, trials.FoldName(trials.Fold(typing.Subject)))
		}
	}
	return x, attempts
}

func splitsOf(plan *protocols.Plan, attempts []int32) (splits []*split) {
	var ranked []*split
	bySet := map[string][]*split{}
	for _, planned := range plan.Results {
		if earlier, known := bySet[planned.Set]; known || planned.NotApplicable != "" {
			for _, s := range earlier {
				s.Case.Variant = "" // its variants differ only in which scores they count
			}
			continue
		}
		bySet[planned.Set] = splitsOfResult(plan, planned, attempts)
		if planned.Variant == protocols.Named(planned.Protocol).RankedVariant {
			ranked = append(ranked, bySet[planned.Set]...)
		} else {
			splits = append(splits, bySet[planned.Set]...)
		}
	}
	return append(ranked, splits...)
}

func splitsOfResult(plan *protocols.Plan, planned protocols.Planned, attempts []int32) (splits []*split) {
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
		for part, numbers := range s.Rows {
			s.Rows[part] = rowsOf(numbers, attempts)
		}
	}
	return splits
}

// rowsOf finds attempts among those of all rows, and lists each once and in order.
func rowsOf(numbers, attempts []int32) []int32 {
	rows := make([]int32, len(numbers))
	for i, number := range numbers {
		row, _ := slices.BinarySearch(attempts, number)
		rows[i] = int32(row)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}
