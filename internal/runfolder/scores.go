package runfolder

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

// JobRecord is what one method made of one job.
type JobRecord struct {
	// Scores has those of each of the job's sets. NaN is a failed trial; all others are finite.
	Scores [][]float64 `json:"-"`
	// Unenrolled are the subjects whose enrollment failed.
	Unenrolled []int32 `json:"unenrolled,omitempty"`
	// Importances are summed over the Explained templates.
	Importances []float64 `json:"importances,omitempty"`
	Explained   int       `json:"explained,omitempty"`
	Cost        Cost      `json:"cost"`
	// After names the job that the same process did just before, so that the audit can repeat its calls.
	After string `json:"after,omitempty"`
	// Deterministic says that no seed has had a part in the scores of its process so far.
	Deterministic bool `json:"deterministic,omitempty"`
	// NoDraws says the same of all but the run's own seed, whose use the plugin could not see.
	NoDraws bool `json:"no_draws,omitempty"`
	// Loaded says that the process did not train its model itself.
	Loaded bool `json:"loaded,omitempty"`
}

// jobHeader is followed by the float64 scores of each set.
type jobHeader struct {
	*JobRecord
	Lengths []int `json:"lengths"`
}

func (f *Folder) methodFile(method int, name string) string {
	return filepath.Join(f.methodDir(scoresDir, method), name)
}

func (f *Folder) writeMethodFile(method int, name string, header any, body func(*bufio.Writer)) error {
	return f.writeSealed(f.methodFile(method, name), f.Manifest.MethodStamps[method], header, body)
}

func (f *Folder) readMethodFile(method int, name string, header any) ([]byte, error) {
	return f.readSealed(f.methodFile(method, name), f.Manifest.MethodStamps[method], header)
}

func (f *Folder) hasMethodFile(method int, name string) (bool, error) {
	_, err := f.readMethodFile(method, name, nil)
	return intact(err)
}

// WriteJob stores a finished job.
func (f *Folder) WriteJob(method int, job string, record *JobRecord) error {
	header := jobHeader{JobRecord: record}
	for _, scores := range record.Scores {
		header.Lengths = append(header.Lengths, len(scores))
	}
	err := f.writeMethodFile(method, job+".bin", header, func(out *bufio.Writer) {
		for _, scores := range record.Scores {
			put(out, wire.Pack(scores))
		}
	})
	if err == nil {
		f.written.Store(f.methodFile(method, job+".bin"), record.Cost)
	}
	return err
}

// readJob leaves the scores packed.
func (f *Folder) readJob(method int, job string) (*JobRecord, [][]byte, error) {
	header := jobHeader{JobRecord: &JobRecord{}}
	body, err := f.readMethodFile(method, job+".bin", &header)
	if err != nil {
		return nil, nil, err
	}
	var packed [][]byte
	for _, length := range header.Lengths {
		if length < 0 || length > len(body)/8 {
			return nil, nil, f.misfit(method, job+".bin")
		}
		packed, body = append(packed, body[:8*length]), body[8*length:]
	}
	return header.JobRecord, packed, nil
}

func (f *Folder) misfit(method int, name string) error {
	return &DamageError{filepath.Join(f.Dir, f.methodFile(method, name)), "the scores do not fit the trials"}
}

// ReadJob reverses WriteJob.
func (f *Folder) ReadJob(method int, job string) (*JobRecord, error) {
	record, packed, err := f.readJob(method, job)
	for _, scores := range packed {
		record.Scores = append(record.Scores, wire.Unpack[float64](scores))
	}
	return record, err
}

// JobDone reports whether the job's scores are stored whole.
func (f *Folder) JobDone(method int, job string) (bool, error) {
	if _, written := f.written.Load(f.methodFile(method, job+".bin")); written {
		return true, nil
	}
	return f.hasMethodFile(method, job+".bin")
}

// WriteFailure stores why the plugin did not finish a job.
func (f *Folder) WriteFailure(method int, job, reason string) error {
	return f.writeMethodFile(method, job+".failed", reason, nil)
}

// Failure returns what WriteFailure stored, or nothing.
func (f *Folder) Failure(method int, job string) (reason string, err error) {
	_, err = f.readMethodFile(method, job+".failed", &reason)
	_, err = intact(err)
	return reason, err
}

// RemoveFailure lets a job be tried again.
func (f *Folder) RemoveFailure(method int, job string) error {
	return f.remove(f.methodFile(method, job+".failed"))
}

// Outcome implements scorecards.Evidence.
func (f *Folder) Outcome(method int, setName string) (*scorecards.Outcome, error) {
	set, err := f.ReadSet(setName)
	if err != nil {
		return nil, err
	}
	scored := &trials.Scored{Set: *set, Scores: make([]float64, 0, min(set.Len(), f.storedBytes(method, setName)/8))}
	outcome, explained := &scorecards.Outcome{Scored: scored, Deterministic: true, NoDraws: true}, 0
	var damage error
	for _, job := range f.Manifest.Jobs {
		part := slices.Index(job.Sets, setName)
		if part < 0 {
			continue
		}
		record, packed, err := f.readJob(method, job.Name)
		if err == nil && len(packed) != len(job.Sets) {
			err = f.misfit(method, job.Name+".bin")
		}
		if err != nil {
			// Once a job has failed, the others with its templates are skipped, so a later failure explains this gap too.
			reason, failureErr := f.Failure(method, job.Name)
			if reason != "" {
				return &scorecards.Outcome{Failure: reason}, nil
			}
			damage = cmp.Or(damage, failureErr, err)
			continue
		}
		for rest := packed[part]; len(rest) > 0; rest = rest[8:] {
			scored.Scores = append(scored.Scores, math.Float64frombits(binary.LittleEndian.Uint64(rest)))
		}
		scored.Unenrolled = append(scored.Unenrolled, record.Unenrolled...)
		if outcome.Importances == nil {
			outcome.Importances = record.Importances
		} else if len(record.Importances) == len(outcome.Importances) {
			floats.Add(outcome.Importances, record.Importances)
		}
		outcome.Deterministic = outcome.Deterministic && record.Deterministic
		outcome.NoDraws = outcome.NoDraws && (record.NoDraws || record.Deterministic)
		explained += record.Explained
	}
	if damage != nil {
		return nil, damage
	}
	features := 0
	if profile := f.Manifest.Outline.Dataset.Profile; profile != nil {
		features = len(profile.Features)
	}
	if len(scored.Scores) != set.Len() || len(outcome.Importances) > features || slices.ContainsFunc(scored.Scores, func(x float64) bool { return math.IsInf(x, 0) }) {
		return nil, f.misfit(method, "")
	}
	floats.Scale(1/float64(explained), outcome.Importances)
	claimed := slices.Sorted(slices.Values(set.Claimed))
	scored.Unenrolled = slices.DeleteFunc(scored.Unenrolled, func(subject int32) bool {
		_, isClaimed := slices.BinarySearch(claimed, subject)
		return !isClaimed
	})
	return outcome, nil
}

// storedBytes is the size of the files with a set's scores, which bounds what a damaged set can make us allocate.
func (f *Folder) storedBytes(method int, set string) (total int) {
	for _, job := range f.Manifest.Jobs {
		if !slices.Contains(job.Sets, set) {
			continue
		}
		if info, err := os.Stat(filepath.Join(f.Dir, f.methodFile(method, job.Name+".bin"))); err == nil {
			total += int(info.Size())
		}
	}
	return total
}
