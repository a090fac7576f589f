package wide

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

// reader reads the files of one dataset.
type reader struct {
	format Format
	layout table.Layout
	unit   table.Unit
	out    sdk.Output
	// sessions holds the samples of each subject, keyboard and session. Many small maps are much quicker to fill than one large one.
	sessions map[[3]string]map[string]seen
}

// seen is where an entry was, with a hash of its times.
type seen struct {
	file *table.File
	line int
	hash int64
}

func (r *reader) read(file table.File, named map[string]string) error {
	rows, err := file.Open(r.layout)
	if err != nil {
		return err
	}
	defer rows.Close()
	p, err := r.format.findPassword(rows)
	if err != nil {
		return err
	}
	entry := sdk.Recording{
		Subject: named["subject"], Keyboard: named["keyboard"], Session: named["session"], Sample: named["sample"],
		Keystrokes: make([]sdk.Keystroke, len(p.keys)), Channels: map[string][]float64{},
	}
	for channel := range p.channels {
		entry.Channels[channel] = make([]float64, len(p.keys))
	}
	subject := labelReader(rows, &entry.Subject, r.format.Subject)
	session := labelReader(rows, &entry.Session, r.format.Session, "session")
	sample := labelReader(rows, &entry.Sample, r.format.Sample, "repetition", "sample")
	// Someone called Median has a first entry, which no total or average of several has.
	sessionAt, sampleAt := rows.Header().Index(r.format.Session), rows.Header().Index(r.format.Sample)
	count, people := 0, map[string]bool{named["subject"]: true}
	for ; rows.Next(); count++ {
		if subject(); table.IsSummary(entry.Subject) && !people[entry.Subject] {
			if people[entry.Subject] = string(rows.Cell(sessionAt)) == "1" && string(rows.Cell(sampleAt)) == "1"; !people[entry.Subject] {
				r.out.Drop(table.SummaryRows, 1)
				continue
			}
		}
		session()
		labelled := sample()
		if p.fill(&entry, rows, r.unit); rows.Err() != nil {
			break
		}
		if !slices.ContainsFunc(entry.Keystrokes, func(k sdk.Keystroke) bool { return k.Press != 0 || k.Release != 0 }) {
			r.out.Drop("entries whose times are all 0", 1)
			continue
		}
		if err := r.write(entry, labelled, seen{file: &file, line: rows.Line()}); err != nil {
			return err
		}
	}
	if count == 0 {
		return rows.Errorf("there are no rows below the header")
	}
	return rows.Err()
}

// labelReader returns what reads a label from the current row, and reports whether there is one.
// A label that the path gave stays, and a format with no name for it has none.
func labelReader(rows *table.Reader, label *string, names ...string) func() bool {
	column := rows.Header().Index(names...)
	if *label != "" || names[0] == "" || column < 0 {
		return func() bool { return *label != "" }
	}
	return func() bool {
		if *label = table.TrimZeroDecimals(rows.Label(column, *label)); *label == "" {
			rows.Fail(column, "is empty")
		}
		return true
	}
}

// write passes on an entry that is there twice, for keybench to drop and count.
func (r *reader) write(entry sdk.Recording, labelled bool, here seen) error {
	labels := [3]string{entry.Subject, entry.Keyboard, entry.Session}
	samples := r.sessions[labels]
	if samples == nil {
		samples = map[string]seen{}
		r.sessions[labels] = samples
	}
	if !labelled {
		entry.Sample = strconv.Itoa(len(samples) + 1)
	}
	for _, k := range entry.Keystrokes {
		here.hash = (here.hash*1_000_003+k.Press)*1_000_003 + k.Release
	}
	if first, twice := samples[entry.Sample]; twice && first.hash != here.hash {
		where := fmt.Sprintf("line %d", first.line)
		if first.file != here.file {
			where += " of " + first.file.Path
		}
		return fmt.Errorf("%s:%d: this entry has the same subject, session and repetition as %s, and other times", here.file.Path, here.line, where)
	}
	samples[entry.Sample] = here
	return r.out.Write(entry)
}
