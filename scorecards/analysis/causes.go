package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Cause is a likely reason for a subject's errors.
type Cause struct {
	// Name is a few words, and Detail what shows it.
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
}

// clues are what a run shows of its subjects' typing. Scores from a file show only which trials failed.
type clues struct {
	scored *trials.Scored
	probes []trials.Probe
	// enrolled has the keystrokes of each subject's enrollment, where known, and usual their median.
	enrolled map[int32]int
	usual    int
}

func (m *measurement) gatherClues() (*clues, error) {
	probes, err := m.evidence.Probes()
	if err != nil {
		return nil, err
	}
	c := &clues{scored: m.tried.Scored, enrolled: map[int32]int{}, usual: m.planned.EnrollKeystrokes}
	unlisted := func(s trials.Stream) bool { return int(s.Probe)+int(s.Count) > len(probes) }
	if slices.ContainsFunc(m.tried.Streams, unlisted) || slices.ContainsFunc(m.base.Streams, unlisted) {
		return c, nil
	}
	c.probes = probes
	// A run does not list what enrolled. On the default protocol's templates, it is the attempts just before a subject's probes.
	outline := m.evidence.Outline()
	if !slices.ContainsFunc(outline.Results, func(p protocols.Planned) bool {
		return p.Protocol == protocols.Default && p.Set == m.planned.Thresholds
	}) {
		return c, nil
	}
	fixedText := outline.Dataset.Profile != nil && outline.Dataset.Text == datasets.Fixed
	for _, stream := range m.base.Streams {
		for i := stream.Probe - 1; stream.Genuine() && i >= 0 && probes[i].Session == 0; i-- {
			if size := int(probes[i].Keystrokes); !fixedText || size == m.planned.ProbeKeystrokes {
				c.enrolled[stream.Claimed] += size
			}
		}
	}
	return c, nil
}

func (c *clues) ofOwner(own metrics.Pair) (causes []Cause) {
	if slices.Contains(c.scored.Unenrolled, own.Claimed) {
		return []Cause{{Name: "failed enrollment"}}
	}
	if 2*own.Unscored() >= own.Share().Errors {
		causes = append(causes, Cause{"failed acquisitions", fmt.Sprintf("%d of %d attempts have no score", own.Unscored(), own.Share().Trials)})
	}
	return slices.Concat(causes, c.shortEnrollment(own.Claimed), c.drift(own.Claimed))
}

func (c *clues) shortEnrollment(subject int32) []Cause {
	if size, known := c.enrolled[subject]; known && 2*size <= c.usual {
		return []Cause{{"short enrollment", fmt.Sprintf("%s keystrokes, where %s are usual", document.Count(size), document.Count(c.usual))}}
	}
	return nil
}

// drift compares the owner's scores in the earlier and the later half of the probe sessions. Decisions
// would not show it in someone who is always rejected.
func (c *clues) drift(subject int32) []Cause {
	// The fall must be large, and pass Mann and Whitney's test at 0.5 %.
	const leastShare, leastZ = 0.75, 2.58
	var sessions [][]float64
	last := int32(-1)
	for stream, scores := range c.scored.All() {
		if c.probes == nil || !stream.Genuine() || stream.Claimed != subject {
			continue
		}
		for i, score := range scores {
			if session := c.probes[int(stream.Probe)+i].Session; session != last {
				sessions, last = append(sessions, nil), session
			}
			sessions[len(sessions)-1] = append(sessions[len(sessions)-1], score)
		}
	}
	half := len(sessions) / 2
	curve := metrics.NewCurve(slices.Concat(sessions[:half]...), slices.Concat(sessions[len(sessions)-half:]...)).Scored()
	earlier, later, share := float64(curve.Genuine.Trials), float64(curve.Impostor.Trials), curve.AUC()
	if share >= leastShare && (share-0.5)*math.Sqrt(12*earlier*later/(earlier+later+1)) >= leastZ {
		return []Cause{{"drift", fmt.Sprintf("an attempt of the later sessions scores under one of the earlier %.0f%% of the time", 100*share)}}
	}
	return nil
}

// mostly names the one other subject, of several, who is behind most of a subject's errors.
func (r role) mostly(subject int32, name string) []Cause {
	const several = 5
	own := r[subject]
	if errors := own.worst.Share().Errors; own.pairs >= several && errors >= several && 2*errors > own.Errors {
		return []Cause{{"like " + name, fmt.Sprintf("that pair has %d of the %d errors", errors, own.Errors)}}
	}
	return nil
}
