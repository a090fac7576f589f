package compare

import (
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// BoardSchema is the version of a board's JSON.
const BoardSchema = 1

// Board is a study's methods by its datasets: what `keybench study --format json` prints. Rates are fractions.
type Board struct {
	Schema   int            `json:"schema"`
	Title    string         `json:"title,omitempty"`
	Protocol string         `json:"protocol"`
	Datasets []BoardDataset `json:"datasets"`
	// Methods go by rank, and the unranked come last.
	Methods []BoardMethod `json:"methods"`
	// Pairs has every two ranked methods, with their mean difference over the datasets where both are ranked.
	Pairs    []BoardPair `json:"pairs"`
	Findings []string    `json:"findings"`
}

// BoardDataset is one column of a board.
type BoardDataset struct {
	Name        string `json:"name"`
	Fingerprint string `json:"fingerprint"`
	Source      string `json:"source"`
	Subjects    int    `json:"subjects"`
	Synthetic   bool   `json:"synthetic"`
	Custom      bool   `json:"custom"`
	// Pairs, Findings and Notes are those of this dataset alone.
	Pairs    []BoardPair `json:"pairs"`
	Findings []string    `json:"findings"`
	Notes    []string    `json:"notes"`
	// Comparison has all that is known of the dataset. It is not in the JSON.
	Comparison *Comparison `json:"-"`
}

// BoardMethod is one row of a board.
type BoardMethod struct {
	Method string `json:"method"`
	// Rank is 0 for a method that is unranked.
	Rank int `json:"rank,omitempty"`
	// MeanRank is over the datasets where it is ranked.
	MeanRank scorecards.Figure `json:"mean_rank"`
	// RankRange is the best and worst rank that the separated pairs leave open.
	RankRange *[2]int `json:"rank_range"`
	// Note says why it is unranked, or else what to keep in mind.
	Note    string            `json:"note,omitempty"`
	Plugin  scorecards.Plugin `json:"plugin"`
	Summary string            `json:"summary,omitempty"`
	// Marks are those that all its cells have.
	Marks []scorecards.Mark `json:"marks,omitempty"`
	Cells []Cell            `json:"cells"`
}

// Cell is one method on one dataset.
type Cell struct {
	Dataset string            `json:"dataset"`
	Status  scorecards.Status `json:"status"`
	Reason  string            `json:"reason,omitempty"`
	// EER is the mean over so many Seeds, and SD their sample SD. A method that draws no random numbers has one seed and the SD 0.
	EER      scorecards.Figure `json:"eer"`
	SD       scorecards.Figure `json:"eer_sd"`
	Seeds    int               `json:"seeds"`
	Interval *[2]float64       `json:"eer_interval"`
	// Rank is the place on this dataset. Equal EERs share the mean of their places, and failures that of the last ones.
	Rank  scorecards.Figure `json:"rank"`
	Marks []scorecards.Mark `json:"marks,omitempty"`
	// Runs has each seed's.
	Runs []CellRun `json:"runs,omitempty"`

	estimate *estimate
	// pretrained keeps the method out of this dataset's ranks, and out of no other's.
	pretrained bool
}

// CellRun is a cell under one seed.
type CellRun struct {
	Run  string            `json:"run"`
	Seed uint64            `json:"seed"`
	EER  scorecards.Figure `json:"eer"`
	// Chosen has, for a sweep, the values that each fold used, as in "C=10".
	Chosen []string `json:"chosen,omitempty"`
}

// BoardPair is two ranked methods. Method is the one with the lower EER if they are separated, and else is not ranked behind Versus.
type BoardPair struct {
	Method string `json:"method"`
	Versus string `json:"versus"`
	Difference
}

// StudyDataset is all of a study's samples on one dataset. Those with one label are one method under several seeds.
type StudyDataset struct {
	Name string
	// Outline is that of any of the runs, and best one of a plugin, which knows more of the data than a file of scores does.
	Outline *scorecards.Outline
	Samples []*Sample
}

// NewBoard ranks the methods. All samples are of this protocol, with the same draws of subjects, and each dataset has at least one.
func NewBoard(protocol protocols.Identity, datasets []StudyDataset) *Board {
	b := &Board{Schema: BoardSchema, Protocol: protocol.Name}
	for _, d := range datasets {
		for _, s := range d.Samples {
			if !slices.ContainsFunc(b.Methods, func(m BoardMethod) bool { return m.Method == s.Method.Label }) {
				b.Methods = append(b.Methods, BoardMethod{Method: s.Method.Label, Plugin: s.Method.Plugin, Summary: s.Summary})
			}
		}
	}
	for _, d := range datasets {
		b.addDataset(protocol, d)
	}
	b.rank()
	b.Findings = b.findings()
	return b
}

func (b *Board) addDataset(protocol protocols.Identity, d StudyDataset) {
	var entries []entry
	samplesOf := map[string][]*Sample{}
	for _, s := range d.Samples {
		samplesOf[s.Method.Label] = append(samplesOf[s.Method.Label], s)
	}
	for _, m := range b.Methods {
		if samples := samplesOf[m.Method]; samples != nil {
			entries = append(entries, entry{m.Method, samples})
		}
	}
	c := conclude(header(d.Outline, protocol), entries)
	column := BoardDataset{
		Name: d.Name, Fingerprint: c.Dataset.Fingerprint, Source: c.Dataset.Source, Subjects: c.Dataset.Subjects,
		Synthetic: c.Dataset.Synthetic, Custom: c.Custom, Pairs: c.BoardPairs(), Findings: c.Findings, Notes: c.Notes, Comparison: c,
	}
	b.Datasets = append(b.Datasets, column)
	for i := range b.Methods {
		m := &b.Methods[i]
		cell := c.cell(m.Method, samplesOf[m.Method])
		cell.Dataset = d.Name
		m.Cells = append(m.Cells, cell)
	}
}

func (c *Comparison) cell(method string, samples []*Sample) Cell {
	i := slices.IndexFunc(c.Methods, func(s Standing) bool { return s.Method == method })
	if i < 0 {
		return Cell{Status: scorecards.NotApplicable, Reason: "it has no scores on this dataset"}
	}
	s := c.Methods[i]
	cell := Cell{Status: scorecards.NotApplicable, Reason: "it has no EER", Marks: c.merged.Marks(method), pretrained: c.merged.Method(method).Pretrained}
	for _, sample := range samples {
		cell.Runs = append(cell.Runs, CellRun{sample.Run, sample.Seed, sample.EER, sample.Chosen})
	}
	for _, r := range c.merged.Select(func(r *scorecards.Result) bool { return r.Method == method && r.Status != scorecards.OK }) {
		if cell.Status != scorecards.Failed {
			cell.Status, cell.Reason = r.Status, r.Reason
		}
	}
	if s.EER.Defined() && cell.Status != scorecards.Failed {
		cell.Status, cell.Reason, cell.Seeds = scorecards.OK, "", len(samples)
		cell.EER, cell.SD, cell.Interval, cell.estimate = s.EER, s.SD, s.Interval, s.estimate
	}
	return cell
}
