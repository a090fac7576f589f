// Package check tries a plugin for the mistakes that authors make, and says how to fix each.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
)

// Status is the outcome of one check.
type Status string

// A check is Skipped where it does not apply, or cannot be tried.
const (
	Passed  Status = "ok"
	Failed  Status = "FAIL"
	Skipped Status = "skip"
)

// Finding is what came of one check.
type Finding struct {
	Check  string
	Status Status
	Detail string
	// Fix and Output, the end of what the plugin printed, come with a failure.
	Fix, Output string
}

// Print writes the finding for a terminal.
func (f Finding) Print(w io.Writer) error {
	const indent = "      "
	text := fmt.Sprintf("%-4s  %-16s %s", f.Status, f.Check, f.Detail)
	for line := range strings.Lines(strings.TrimSpace(f.Output)) {
		text += "\n" + indent + "| " + strings.TrimRight(line, "\r\n")
	}
	if f.Fix != "" {
		text += "\n" + indent + "Fix: " + f.Fix
	}
	_, err := fmt.Fprintln(w, strings.TrimSpace(text))
	return err
}

// Run checks a method or source, and reports each finding as it comes. Of the settings, Data and
// Source give a source its input, or a method other typing than the generated.
// An error means that the request was wrong, not the plugin.
func Run(ctx context.Context, catalog harness.Catalog, spec params.Spec, settings harness.Settings, report func(Finding) error) (passed bool, err error) {
	request, err := catalog.Request(harness.AnyKind, spec)
	if err != nil {
		return false, err
	}
	scratch, err := os.MkdirTemp("", "keybench-check")
	if err != nil {
		return false, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	c := &checker{catalog: catalog, spec: spec, request: request, settings: settings, scratch: scratch, report: report}
	if c.try(ctx, "handshake", "mend the error above; a plugin must declare only assets that exist, and get as far as keybench.serve or sdk.Serve", c.handshake) {
		defer c.snapshot.Close()
		defer c.first.Close()
		if c.first.Description.GetMethod() != nil {
			c.method(ctx)
		} else {
			c.source(ctx)
		}
	}
	return !c.failed, c.err
}

type checker struct {
	catalog  harness.Catalog
	spec     params.Spec
	request  plugin.Request
	settings harness.Settings
	scratch  string
	report   func(Finding) error

	// snapshot is what every check runs.
	snapshot *snapshot.Snapshot
	// first is the process that shook hands.
	first  *launch.Process
	values params.Values
	// private is the user's typing, once a method may have seen it.
	private *datasets.Attempts
	failed  bool
	// err ends the checks.
	err error
}

// A flaw is a failure with a fix of its own.
type flaw struct{ what, fix string }

func (f flaw) Error() string { return f.what }

type skip string

func (s skip) Error() string { return string(s) }

// try runs one check, and reports whether it passed. fix is the advice if the plugin crashes or refuses.
func (c *checker) try(ctx context.Context, name, fix string, check func(context.Context) (detail string, err error)) bool {
	if c.err != nil {
		return false
	}
	detail, err := check(ctx)
	finding := Finding{Check: name, Status: Passed, Detail: detail}
	if own, ok := errors.AsType[flaw](err); ok {
		finding = Finding{Check: name, Status: Failed, Detail: own.what, Fix: own.fix}
	} else if why, ok := errors.AsType[skip](err); ok {
		finding = Finding{Check: name, Status: Skipped, Detail: string(why)}
	} else if failure, ok := asFailure(err); ok {
		finding = Finding{Check: name, Status: Failed, Detail: failure.Reason, Fix: fix, Output: failure.Output}
	} else if err != nil {
		c.err = err
		return false
	}
	if c.private != nil && finding.Status == Failed {
		finding.Detail = plugin.Redact(c.private, finding.Detail)
		finding.Output = plugin.Redact(c.private, finding.Output)
	}
	c.failed = c.failed || finding.Status == Failed
	c.err = c.report(finding)
	return finding.Status == Passed
}

// asFailure counts a refusal too, since the checks give a plugin nothing that it should refuse.
func asFailure(err error) (*launch.Failure, bool) {
	if refusal, ok := errors.AsType[*launch.Refusal](err); ok {
		return &launch.Failure{Reason: refusal.Message}, true
	}
	return errors.AsType[*launch.Failure](err)
}

func (c *checker) launchOptions() launch.Options {
	return c.settings.LaunchOptions(c.settings.Data, runfolder.DefaultParent)
}

func (c *checker) handshake(ctx context.Context) (_ string, err error) {
	options := snapshot.Options{Launch: c.launchOptions(), Dataset: c.settings.Data}
	if c.snapshot, c.first, err = snapshot.Take(ctx, c.request.Program, options); err != nil {
		return "", err
	}
	description, kind := c.first.Description, harness.Source
	if description.GetMethod() != nil {
		kind = harness.Method
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", kind, c.request.NameOf(description), description.Version)), nil
}

const declarationsFix = "give the plugin a name, and keep each default within its own limits"

func (c *checker) declarations(context.Context) (string, error) {
	var names []string
	for _, p := range c.first.Description.Parameters {
		spec, _ := params.ParseSpec("plugin," + p.Name + "=1") // a failure leaves Given empty
		if spec.Given[p.Name] == "" || p.Name == plugin.LabelParam || p.Name == plugin.PythonParam && c.request.Program.IsPython() || slices.Contains(names, p.Name) {
			return "", flaw{
				fmt.Sprintf("users cannot set the parameter %q", p.Name),
				`name each parameter once, with ASCII letters, digits and "_", and not "as" or "python", which are keybench's own`,
			}
		}
		names = append(names, p.Name)
	}
	described := &plugin.Plugin{Request: c.request, Snapshot: c.snapshot}
	err := described.Describe(c.first)
	c.values = described.Values
	detail := "none"
	if len(c.values) > 0 {
		detail = strings.TrimPrefix(params.Spec{Given: c.values.Texts()}.String(), ",")
	}
	if described.Identity.External {
		detail += fmt.Sprintf("; files in its hash: %d", len(described.Identity.Files))
	}
	return detail, err
}

// alternatives lists a parameter's other choices.
func alternatives(p *wire.Parameter) []string {
	if p.Type == string(params.TypeBool) {
		return []string{"true", "false"}
	}
	return p.Choices
}
