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
	// Fix and LastWords, the end of what the plugin printed, come with a failure.
	Fix, LastWords string
}

// Print writes the finding for a terminal.
func (f Finding) Print(w io.Writer) error {
	const indent = "      "
	text := fmt.Sprintf("%-4s  %-16s %s", f.Status, f.Check, f.Detail)
	for line := range strings.Lines(strings.TrimSpace(f.LastWords)) {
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
func Run(ctx context.Context, catalog harness.Catalog, plugin params.Spec, settings harness.Settings, report func(Finding) error) (passed bool, err error) {
	program, err := catalog.Find(harness.AnyKind, plugin.Name)
	if err != nil {
		return false, err
	}
	scratch, err := os.MkdirTemp("", "keybench-check")
	if err != nil {
		return false, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	c := &checker{catalog: catalog, spec: plugin, program: program, settings: settings, scratch: scratch, report: report}
	if c.try(ctx, "handshake", "mend the error above; a plugin must get as far as keybench.serve or sdk.Serve", c.handshake) {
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
	program  launch.Program
	settings harness.Settings
	scratch  string
	report   func(Finding) error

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
	} else if failure, ok := harness.AsFailure(err); ok {
		finding = Finding{Check: name, Status: Failed, Detail: failure.Reason, Fix: fix, LastWords: failure.LastWords}
	} else if err != nil {
		c.err = err
		return false
	}
	if c.private != nil && finding.Status == Failed {
		finding.Detail = harness.WithoutTypedText(c.private, finding.Detail)
		finding.LastWords = harness.WithoutTypedLines(c.private, finding.LastWords)
	}
	c.failed = c.failed || finding.Status == Failed
	c.err = c.report(finding)
	return finding.Status == Passed
}

func (c *checker) launchOptions() launch.Options {
	options := c.settings.LaunchOptions(c.settings.Data)
	if c.first != nil {
		options.Readable = harness.OwnFiles(c.program, c.first.Description)
	}
	return options
}

func (c *checker) handshake(ctx context.Context) (_ string, err error) {
	if c.first, err = launch.Start(ctx, c.program, c.launchOptions()); err != nil {
		return "", err
	}
	description, kind := c.first.Description, harness.Source
	if description.GetMethod() != nil {
		kind = harness.Method
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", kind, description.Name, description.Version)), nil
}

const declarationsFix = "give the plugin a name, keep each default within its own limits, and declare only assets that exist"

func (c *checker) declarations(context.Context) (string, error) {
	var names []string
	for _, p := range c.first.Description.Parameters {
		spec, _ := params.ParseSpec("plugin," + p.Name + "=1") // a failure leaves Given empty
		if spec.Given[p.Name] == "" || p.Name == "as" || slices.Contains(names, p.Name) {
			return "", flaw{
				fmt.Sprintf("users cannot set the parameter %q", p.Name),
				`name each parameter once, with ASCII letters, digits and "_", and not "as", which labels results`,
			}
		}
		names = append(names, p.Name)
	}
	plugin, values, err := harness.Identify(c.first, c.program, c.spec.Given)
	c.values = values
	detail := "none"
	if len(values) > 0 {
		detail = strings.TrimPrefix(params.Spec{Given: values.Texts()}.String(), ",")
	}
	if plugin.External {
		detail += fmt.Sprintf("; files in its hash: %d", len(plugin.Files))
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
