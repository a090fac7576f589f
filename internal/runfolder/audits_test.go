package runfolder

import (
	"errors"
	"testing"

	"github.com/keybench/keybench/scorecards"
)

// The first release stored each background's audit as passed, and failed the method where two digests of scores were equal.
func TestAStoredDigestKeepsItsVerdict(t *testing.T) {
	for second, want := range map[string]scorecards.AuditStatus{"same": scorecards.AuditFailed, "other": scorecards.AuditPassed} {
		manifest := &Manifest{Jobs: []Job{{Name: "a", Background: "a"}, {Name: "b", Background: "b"}}}
		manifest.Outline.Entrants = []scorecards.Entrant{{Audited: true}}
		folder, err := Create(t.TempDir(), manifest)
		if err != nil {
			t.Fatal(err)
		}
		for name, digest := range map[string]string{"a": "same", "b": second} {
			record := AuditRecord{Audit: scorecards.Audit{Status: scorecards.AuditPassed}, ScoresDigest: digest}
			err = errors.Join(err, folder.WriteJob(0, name, &JobRecord{}), folder.WriteAudit(0, name, record))
		}
		if got, auditErr := folder.Audit(0); got.Status != want || errors.Join(err, auditErr) != nil {
			t.Errorf("%s: got %+v, %v, %v", second, got, err, auditErr)
		}
	}
}
