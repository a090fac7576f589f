package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// method is a plugin in one run.
type method struct {
	*plugin.Plugin
	traits *wire.MethodTraits
	// outline is what the run's outline says of it.
	outline scorecards.Entrant
	// saves says that it has save and load, and reused has the folder of the earlier model for each background.
	saves  bool
	reused map[*protocols.Background]string
	// inherited is what the reused models were trained with.
	inherited *runfolder.TrainingInputs

	// first is that process, until it has been shown the shape of the data.
	first *client.Method
}

// openMethod fixes and starts a plugin. Its fault is kept for its own results; any other error stops the run.
func (r *Run) openMethod(ctx context.Context, number int, request plugin.Request) (*method, error) {
	p, process, err := r.openPlugin(ctx, request, r.storedHash(number), snapshot.Options{Launch: r.launchOptions(), Dataset: r.settings.Data, Near: r.nearOut()})
	if err != nil {
		return nil, err
	}
	m := &method{Plugin: p, traits: &wire.MethodTraits{}}
	if process != nil {
		if m.first, err = client.NewMethod(process, r.settings.Timeout, 0); err != nil {
			return nil, err
		}
		m.traits = m.first.Traits
	}
	m.outline = scorecards.Entrant{
		Method: scorecards.Method{
			Label: cmp.Or(request.Label, p.Identity.Name), Plugin: p.Identity, Channels: m.traits.Channels, Control: m.traits.Control,
		},
		Summary:         p.Description.GetSummary(),
		NeedsBackground: m.traits.Background == wire.Background_BACKGROUND_REQUIRED,
		Trains:          m.traits.Background != wire.Background_BACKGROUND_UNUSED,
		EnrollsOnOne:    m.traits.EnrollsOnOne,
		Audited:         !r.settings.NoAudit && !r.settings.Debug && (p.Program.External || r.settings.AuditBuiltins),
	}
	return m, nil
}

// requestDigest identifies a method as far as is known without starting it.
func (m *method) requestDigest() string {
	entry, _ := m.Snapshot.EntryHash()
	spec := params.Spec{Name: plugin.FileName(m.Spec.Name), Given: m.Spec.Given}
	return fmt.Sprintf("%016x", worker.DeriveSeed(0, spec.String(), entry, fmt.Sprint(m.outline.Audited)))
}

// closeFirst waits only for an external method, whose memory the next one may need.
func (r *Run) closeFirst(m *method) {
	if m == nil || m.first == nil || r.options.cell != nil && m.first.Process == r.options.cell.plugin.describer {
		return
	}
	if r.closing.Go(m.first.Close); m.Program.External {
		r.closing.Wait()
	}
	m.first = nil
}

// fitToData settles whether the method applies to the data, and what its results are marked with.
func (r *Run) fitToData(ctx context.Context, m *method) (err error) {
	defer r.closeFirst(m)
	outline := &m.outline
	if outline.Marks, err = r.marks(ctx, m); err != nil {
		return err
	}
	if outline.NotApplicable = worker.UnmetNeed(m.traits, r.attempts); outline.NotApplicable == "" && m.Failure == nil {
		if err = r.checkClaims(m); err == nil {
			outline.NotApplicable, err = r.declined(ctx, m)
		}
		var failed bool
		if m.Failure, failed = errors.AsType[*launch.Failure](err); err != nil && !failed {
			return err
		}
	}
	if m.Failure != nil {
		outline.StartFailure = m.Failure.Reason
	}
	return nil
}

// declined shows the first process the shape of the data. The names of the keys give a password away, so
// a reason for declining is stored only if a process that has not seen them gives the same.
func (r *Run) declined(ctx context.Context, m *method) (reason string, err error) {
	reply, err := m.first.Configure(ctx, worker.Setup(r.attempts, m.Values, r.settings.Seed))
	if refusal, ok := errors.AsType[*launch.Refusal](err); ok {
		refusal.Message = plugin.Redact(r.attempts, refusal.Message) + m.first.FileAdvice(refusal.Message)
	}
	if reply.GetDeclined() == "" {
		m.saves = reply.GetSaves()
		return "", err
	}
	reason = m.first.Fail(reply.Declined).Reason
	if r.attempts.Quoted(reason) || m.Program.External && r.reasonWithoutKeyNames(ctx, m) != reason {
		reason = "it declines this data, for a reason that may name typed keys"
	}
	return reason, ctx.Err()
}

// reasonWithoutKeyNames is empty if a new process does not decline, or fails.
func (r *Run) reasonWithoutKeyNames(ctx context.Context, m *method) string {
	process, err := m.Snapshot.Start(ctx, r.launchOptions())
	if err != nil {
		return ""
	}
	other, err := client.NewMethod(process, r.settings.Timeout, 0)
	if err != nil {
		return ""
	}
	defer other.Close()
	setup := worker.Setup(r.attempts, m.Values, r.settings.Seed)
	setup.KeyNames = slices.Repeat([]string{"unnamed"}, len(setup.KeyNames))
	reply, _ := other.Configure(ctx, setup) // a failure gives no reply
	return other.Fail(reply.GetDeclined()).Reason
}
