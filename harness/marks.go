package harness

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/overlap"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/scorecards"
)

// marks are those that come of how a method is run, and of what its files hold.
func (r *Run) marks(ctx context.Context, m *method) (marks []scorecards.Mark, err error) {
	options := r.launchOptions()
	if r.settings.Debug {
		marks = append(marks, scorecards.Mark{Name: "debugged", Detail: "it ran with --debug, where the terminal can change what it does", Unranked: true})
	}
	if !m.Program.External {
		return marks, nil
	} else if options.Unconfined && options.Sandbox == nil {
		marks = append(marks, scorecards.Mark{Name: "not sandboxed", Detail: "it ran with --no-sandbox, and could read the dataset"})
	} else if len(options.AllowRead) > 0 {
		marks = append(marks, scorecards.Mark{Name: "read more files", Detail: "--allow-read opened files that are not in its hash"})
	}
	if m.Failure != nil {
		return marks, nil
	}
	if m.traits.Unsealed {
		marks = append(marks, scorecards.Mark{Name: "not sealed", Detail: "it was copied from a live session, whose variables may have seen the tested data"})
	}
	if others := m.OtherPlugins(); len(others) > 0 {
		marks = append(marks, scorecards.Mark{Name: "includes another plugin", Detail: "its files include " + strings.Join(others, ", ")})
	}
	data := plugin.Dataset{Recordings: r.Data.Recordings, Path: r.settings.Data, Source: r.Data.Program, Parameters: r.settings.Source.Given}
	name, err := m.FileWithRecordings(ctx, r.options.Catalog, data, options)
	if name != "" {
		marks = append(marks, scorecards.Mark{Name: "holds the dataset", Detail: "its file " + name + " holds recordings of this dataset", Unranked: true})
	}
	return marks, err
}

// checkClaims marks a method for what it says that it was pretrained or tuned on.
func (r *Run) checkClaims(m *method) error {
	seen, unchecked, err := r.seenBy(m, m.traits.PretrainedOn)
	if err != nil {
		return err
	}
	add := func(mark scorecards.Mark) { m.outline.Marks = append(m.outline.Marks, mark) }
	if m.outline.Pretrained = seen != ""; m.outline.Pretrained {
		add(scorecards.Mark{Name: scorecards.PretrainedMark, Detail: seen, Unranked: true})
	} else if unchecked {
		add(scorecards.Mark{Name: "pretraining not checked", Detail: "it names a dataset but gives no digests, so it may have seen tested subjects"})
	}
	if seen, _, err = r.seenBy(m, m.traits.TunedOn); seen != "" {
		add(scorecards.Mark{Name: scorecards.TunedMark, Detail: seen})
	}
	return err
}

// seenBy says what some claims cover of the tested data, if anything, and whether any claim cannot be checked.
func (r *Run) seenBy(m *method, claims []string) (seen string, unchecked bool, err error) {
	var digests overlap.Digests
	for _, claim := range claims {
		if filepath.Ext(claim) != wire.DigestsSuffix {
			unchecked = true
			continue
		}
		more, err := m.digests(claim)
		if err != nil {
			return "", false, &launch.Failure{Reason: "start-up: " + err.Error()}
		}
		digests = append(digests, more...)
	}
	if slices.ContainsFunc(claims, r.isFingerprint) {
		return "it names this dataset's fingerprint", false, nil
	} else if len(digests) == 0 {
		return "", unchecked, nil
	}
	slices.Sort(digests)
	tested, total := r.plan.Tested()
	if count := digests.Count(r.Data.Dataset, tested); count > 0 {
		seen = fmt.Sprintf("it has seen typing of %d of the %d tested subjects", count, total)
	}
	return seen, unchecked, nil
}

// isFingerprint takes the data's in full, or as short as a scorecard prints it.
func (r *Run) isFingerprint(claim string) bool {
	const printed = 12
	return len(claim) >= printed && strings.HasPrefix(r.Data.Fingerprint, strings.ToLower(claim))
}

// digests reads the snapshot's copy of a file that the method names, so that the claim is part of its hash.
func (m *method) digests(claim string) (overlap.Digests, error) {
	name := filepath.Base(claim)
	if filepath.IsLocal(claim) {
		name = filepath.ToSlash(filepath.Clean(claim))
	}
	copies := m.Snapshot.Copies()
	i := slices.IndexFunc(copies, func(c snapshot.Copy) bool { return c.Path == filepath.Clean(claim) })
	if i < 0 {
		i = slices.IndexFunc(copies, func(c snapshot.Copy) bool { return c.Name == name })
	}
	if i < 0 || copies[i].SHA256 == "" {
		return nil, fmt.Errorf("%q is not among its files: name it by a path from the plugin's folder", name)
	}
	return overlap.ReadDigests(copies[i].Path, copies[i].Name)
}
