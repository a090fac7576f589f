//go:build unix

package main

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// onTerminal runs keybench, and types each reply once the text before it has been shown.
func onTerminal(u *user, args []string, shownThenReply ...string) (shown string) {
	cmd := u.command(args...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 100})
	if err != nil {
		u.t.Fatal(err)
	}
	defer terminal.Close()
	defer time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	for output := bufio.NewReader(terminal); ; {
		c, _, err := output.ReadRune()
		if err != nil {
			break
		}
		if shown += string(c); len(shownThenReply) > 0 && strings.HasSuffix(shown, shownThenReply[0]) {
			_, _ = io.WriteString(terminal, shownThenReply[1])
			shownThenReply = shownThenReply[2:]
		}
	}
	if err := cmd.Wait(); err != nil || len(shownThenReply) > 0 {
		u.t.Fatalf("%v, waiting for %q, after:\n%s", err, shownThenReply, shown)
	}
	return shown
}

const oneModelRun = "run --source abm,subjects=4,sessions=1,samples=15,keystrokes=30,keyboards=laptop --protocol typenet --out run"

func TestBreakpointsWorkUnderDebug(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	script := auditedScript(u, `    seen = set()
    def stop(self, step):
        if step not in self.seen:
            self.seen.add(step)
            breakpoint()
            return
    def train(self, background): self.stop("train")
    def enroll(self, attempts): return self.stop("enroll") or super().enroll(attempts)
    def score(self, template, attempts): return self.stop("score") or super().score(template, attempts)`)
	var dialogue []string
	for _, step := range []string{"TRAIN", "ENROLL", "SCORE"} {
		dialogue = append(dialogue, "(Pdb) ", "p step.upper()\n", "'"+step+"'", "", "(Pdb) ", "c\n")
	}
	onTerminal(u, append(commandLine(oneModelRun+" --debug --timeout 1ms"), "--method", script), dialogue...)
	if place := u.scorecard(0, "show", "run").Ranking.Methods[0]; place.Rank != 0 || !place.EER.Defined() || !strings.Contains(place.Note, "debugged") {
		t.Errorf("got %+v", place)
	}
}

func TestTheBarShowsATraining(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	script := auditedScript(u, `    def train(self, background): print("a loss"); __import__("time").sleep(1.5)`)
	shown := onTerminal(u, append(commandLine(oneModelRun+" --no-audit --jobs 1"), "--method", script))
	if mustContain(t, shown, "mine is training; what it prints goes to run/logs/1-mine/", "mine training "); strings.Contains(shown, "a loss") {
		t.Errorf("its prints are shown:\n%s", shown)
	}
}
