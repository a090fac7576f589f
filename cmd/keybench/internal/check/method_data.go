package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
)

// chooseData finds typing that the method accepts.
func (m *methodChecker) chooseData(ctx context.Context) (_ string, err error) {
	texts, origin := []string{datasets.Fixed, datasets.Free}, "generated"
	if m.settings.Data != "" || m.settings.Source.Name != "" {
		texts, origin = []string{""}, "the given"
	} else if m.traits.Text == wire.Text_TEXT_FREE {
		texts = texts[1:]
	}
	var reasons []string
	for _, text := range texts {
		if err := m.load(ctx, text); err != nil {
			return "", err
		}
		declined := worker.UnmetNeed(m.traits, m.attempts)
		if declined == "" {
			if declined, err = m.restart(ctx); err != nil {
				return "", err
			}
		}
		if declined == "" {
			return fmt.Sprintf("%s %s text of %d subjects", origin, m.attempts.Text, len(m.data.Subjects)), m.chooseTemplate()
		}
		reasons = append(reasons, declined)
	}
	return "", flaw{fmt.Sprintf("it declines %s typing: %s", origin, reasons[0]), "check it on typing that it accepts, with --data"}
}

// load generates this kind of text, or reads the user's data if none is named.
func (m *methodChecker) load(ctx context.Context, text string) (err error) {
	if text != "" {
		m.data, err = generate(text, m.traits.Channels)
	} else if m.data, err = harness.Load(ctx, m.catalog, m.settings); err != nil {
		return errors.New(err.Error()) // not the method's failure
	}
	if err == nil {
		m.attempts, err = m.data.Cut(m.settings)
	}
	if text == "" {
		m.private = m.attempts
	}
	return err
}

func (m *methodChecker) chooseTemplate() error {
	plan, err := protocols.PlanOf(m.attempts, protocols.Default)
	if err != nil {
		return err
	}
	for _, job := range plan.Jobs {
		if i := slices.IndexFunc(job.Templates, protocols.Template.Enrollable); i >= 0 {
			m.background, m.enrollment = job.Background, job.Templates[i].Attempts
			m.probes = (&protocols.Background{Attempts: job.Block.Probes(m.attempts)}).Thinned(probeCount)
			return nil
		}
	}
	return errors.New("no subject in the data has enough attempts to enroll")
}
