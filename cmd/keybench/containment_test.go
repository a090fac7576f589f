//go:build linux && slow

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// untilOnlyScoringTimesOut repeats a run with ever more time, while the machine is too slow for the steps that should succeed.
func (d *driver) untilOnlyScoringTimesOut(args []string) *launched {
	for limit := 2 * time.Second; ; limit *= 3 {
		d.must(os.RemoveAll(d.path("run")))
		run := d.start(args, words("--timeout "+limit.String()))
		_ = run.Wait()
		if said := run.stderr.String(); limit > time.Minute || strings.Count(said, "timed out") == strings.Count(said, "unruly failed: "+timedOut) {
			return run
		}
	}
}

const timedOut = "score: timed out after"

func TestAFaultFailsOnlyItsOwnResults(t *testing.T) {
	for _, c := range []struct{ method, flags, reason, printed string }{
		{"unruly.py,fault=raise", "", "score: FileNotFoundError at unruly.py:", "Traceback"},
		{"unruly.py,fault=segfault,children=true", "", "score: the plugin crashed (segmentation fault)", "in string_at"},
		{"unruly.py,fault=segfault", "--sandbox", "score: the plugin crashed (segmentation fault)", "in string_at"},
		{"unruly.py,fault=exit", "", "score: the plugin exited with status 3", "giving up"},
		{"unruly.py,fault=hang", "--jobs 4", timedOut, ""},
		{"unruly.py,fault=freeze", "--jobs 4", timedOut, ""},
		{"unruly.py,fault=flood", "", "score: flooded its output", "xxxx"},
		{"unruly.py,fault=count", "", "score: ValueError: score returned", ""},
		{"unruly.py,fault=stdin", "", "score: EOFError", "input()"},
		{"unruly.py,fault=memory", "--sandbox --sandbox-memory 2", "score: MemoryError", "np.ones"},
		{"miscounter", "--sandbox", " scores for ", "scoring"},
		{"newer.py", "", "start-up: the plugin speaks version 2 of the method contract", ""},
		{"broken.py", "", "start-up: SyntaxError", "SyntaxError"},
	} {
		t.Run(c.method, func(t *testing.T) {
			t.Parallel()
			d := newDriver(t)
			if strings.Contains(c.flags, "--sandbox") {
				d.needSandbox()
			}
			if c.method == "miscounter" {
				d.must(os.Symlink(goPlugin(t, c.method), d.path(c.method)))
			}
			d.write("broken.py", "def (")
			d.write("newer.py", "from keybench import _method_server\n_method_server.CONTRACT = 2\n"+d.read("unruly.py"))
			args := slices.Concat(fourTypists, words("--out run --method manhattan --method ./"+c.method), words(c.flags))
			if c.reason == timedOut {
				d.untilOnlyScoringTimesOut(args).exits(4)
			} else {
				d.start(args).exits(4).says(c.printed)
			}
			var card struct {
				Results []struct {
					Method, Status, Reason string
					EER                    *float64
				}
			}
			d.must(json.Unmarshal([]byte(d.read("run/scorecard.json")), &card))
			if len(card.Results) < 2 {
				t.Fatalf("%d results", len(card.Results))
			}
			for _, v := range card.Results {
				if v.Method == "manhattan" && (v.Status != "ok" || v.EER == nil) ||
					v.Method != "manhattan" && (v.Status != "failed" || v.EER != nil || !strings.Contains(v.Reason, c.reason)) {
					t.Errorf("got %+v, want the reason %q", v, c.reason)
				}
			}
			d.nothingIsLeft()
		})
	}
}

func TestPrintingIsHarmless(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	run := d.start(fourTypists, words("--out run --format json --method ./unruly.py,fault=chatter")).exits(0)
	if run.stdout.String() != d.read("run/scorecard.json") || strings.Contains(run.stderr.String(), "yyy") {
		t.Error("what the plugin printed reached keybench's output")
	}
	logs := d.glob("run/logs/*/*.log")
	if len(logs) == 0 {
		t.Fatal("there is no log")
	}
	if log, _ := os.ReadFile(logs[0]); !strings.Contains(string(log), "before the handshake") || !strings.Contains(string(log), "yyy") {
		t.Errorf("the log holds %.200s", log)
	}
}

func TestNothingOutlivesKeybench(t *testing.T) {
	for _, confinement := range []string{"bubblewrap", "Landlock", "--no-sandbox"} {
		for _, signal := range []syscall.Signal{0, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
			t.Run(fmt.Sprint(signal, confinement), func(t *testing.T) {
				t.Parallel()
				d := newDriver(t)
				flags := ""
				switch confinement {
				case "bubblewrap":
					d.needSandbox()
				case "Landlock":
					d.useLandlock()
				default:
					flags = confinement
				}
				if signal == 0 {
					d.start(fourTypists, words("--no-audit --method ./unruly.py,children=true "+flags)).exits(0)
					d.nothingIsLeft()
					return
				}
				run := d.start(fourTypists, words("--out run --jobs 2 --method ./unruly.py,children=true,fault=hang --method random-forest "+flags))
				d.await("a plugin with children to hang", func() bool {
					logs := d.glob("run/logs/1-*/*.log")
					return len(logs) > 0 && strings.Contains(d.read(strings.TrimPrefix(logs[0], d.dir)), "hanging")
				})
				if children := strings.Count(strings.Join(d.processes(), ""), "child-of-unruly"); children < 2 {
					t.Fatalf("the plugin has %d children", children)
				}
				d.must(run.Process.Signal(signal))
				d.nothingIsLeft()
				if run.Wait() == nil || len(d.glob("run/scores/*/*.failed")) > 0 {
					t.Error("an interrupted run must end in an error, and blame no plugin")
				}
			})
		}
	}
}

func TestLinksLeadNowhereFromTheSandbox(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.needSandbox()
	outside := t.TempDir()
	d.must(os.WriteFile(outside+"/secret", nil, 0o600))
	d.start(fourTypists, words("--method ./linker.py,outside="+outside)).exits(0) // the audit loads the model
	if _, err := os.Stat(outside + "/planted"); err == nil {
		t.Error("the saved model was copied to where the plugin's link led")
	}
}
