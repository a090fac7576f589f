package runfolder

import (
	"slices"

	"github.com/keybench/keybench/scorecards"
)

// AuditRecord is the audit of one method on one background.
type AuditRecord struct {
	// Audit's status is not-run where there was no template to try.
	scorecards.Audit
	// Retry says that the plugin failed during the audit, which --resume tries again.
	Retry bool `json:"retry,omitempty"`
	// ScoresDigest is only in runs of the first release, whose verdicts must stand. It is a digest of a
	// trained method's scores on attempts that are the same for every background.
	ScoresDigest string `json:"witness,omitempty"`
}

// WriteAudit stores a finished audit.
func (f *Folder) WriteAudit(method int, background string, record AuditRecord) error {
	return f.writeMethodFile(method, background+".audit", record, nil)
}

// StoredAudit returns what WriteAudit stored, or nil.
func (f *Folder) StoredAudit(method int, background string) (*AuditRecord, error) {
	var record AuditRecord
	_, err := f.readMethodFile(method, background+".audit", &record)
	if there, err := intact(err); !there {
		return nil, err
	}
	return &record, nil
}

// RemoveAudit lets an audit be done again.
func (f *Folder) RemoveAudit(method int, background string) error {
	return f.remove(f.methodFile(method, background+".audit"))
}

// Audit implements scorecards.Evidence. A method passes if it does on every background with scores.
func (f *Folder) Audit(method int) (scorecards.Audit, error) {
	verdict := scorecards.Audit{Status: scorecards.AuditNotRun}
	if !f.Manifest.Outline.Entrants[method].Audited {
		return verdict, nil
	}
	var backgrounds, digests []string
	for _, job := range f.Manifest.Jobs {
		if slices.Contains(backgrounds, job.Background) {
			continue
		}
		if done, err := f.JobDone(method, job.Name); err != nil {
			return verdict, err
		} else if !done {
			continue
		}
		var record AuditRecord
		if _, err := f.readMethodFile(method, job.Background+".audit", &record); err != nil {
			return verdict, err
		}
		if record.Status == scorecards.AuditPassed && record.ScoresDigest != "" && slices.Contains(digests, record.ScoresDigest) {
			record.Status = scorecards.AuditFailed
			record.Reason = "leak: it gives the same scores after training on different backgrounds, as if it loaded a checkpoint of its own; " +
				"keep a trained model only through save and load, or declare no background if it uses none"
		}
		if verdict.Status != scorecards.AuditFailed && record.Status != scorecards.AuditNotRun {
			verdict = record.Audit
		}
		backgrounds, digests = append(backgrounds, job.Background), append(digests, record.ScoresDigest)
	}
	return verdict, nil
}
