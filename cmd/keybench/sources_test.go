package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// saveForm writes a form's files, and returns the flags that read them.
func (u *user) saveForm(folder string, form savedForm) []string {
	for file := range slices.Chunk(form.files, 2) {
		u.write(filepath.Join(folder, file[0]), file[1])
	}
	if form.parameters != "" {
		return []string{"--data", folder, "--source", "events," + form.parameters}
	}
	return []string{"--data", filepath.Join(folder, form.files[0])}
}

func (u *user) inspectedFingerprint(flags ...string) string {
	u.t.Helper()
	shown := u.exits(0, append([]string{"data", "inspect", "--format", "json"}, flags...)...).stdout
	fingerprint := regexp.MustCompile(`[0-9a-f]{64}`).FindString(shown)
	if fingerprint == "" {
		u.t.Fatalf("no fingerprint in:\n%s", shown)
	}
	return fingerprint
}

func TestEverySavedFormHasOneFingerprint(t *testing.T) {
	u, typed := newUser(t), sampleTyping()
	forms := savedForms(t, typed)
	u.exits(0, append([]string{"data", "export", "--out", "export.csv"}, u.saveForm("first", forms["CSV"])...)...)
	want := u.inspectedFingerprint("--data", "export.csv")
	for name, form := range forms {
		if got := u.inspectedFingerprint(u.saveForm(name, form)...); got != want {
			t.Errorf("%s has fingerprint %s, and the export %s", name, got, want)
		}
	}
	typed[70].release++
	if u.inspectedFingerprint(u.saveForm("other", savedForms(t, typed)["CSV"])...) == want {
		t.Error("other typing has the same fingerprint")
	}
}

func TestTruncatedEmptyAndForeignFilesAreRefused(t *testing.T) {
	u := newUser(t)
	forms := savedForms(t, sampleTyping())
	for _, name := range []string{"CSV", "JSON", "JSON Lines", "xlsx", "gzip", "zip"} {
		form := forms[name]
		form.files[1] = form.files[1][:len(form.files[1])-12]
		mustContain(t, u.exits(2, append([]string{"run"}, u.saveForm(name, form)...)...).stderr, form.files[0], "cut short")
	}
	for content, cause := range map[string]string{"": "the file is empty", "city,rain\nOslo,3\n": "lacks a subject", "\x89PNG\x00": "not text"} {
		mustContain(t, u.exits(2, "run", "--data", u.write("odd.csv", content)).stderr, "odd.csv", cause)
	}
}

func TestFetchRefusesAnotherFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	got := newUser(t).exits(2, "data", "fetch", "cmu", "--url", server.URL, "--cache", "cache")
	mustContain(t, got.stderr, "SHA-256 differs", "another way")
}

func TestFetchWorksOfflineOnceCached(t *testing.T) {
	server := httptest.NewServer(http.FileServerFS(os.DirFS(shared(t, "data/cmu"))))
	u := newUser(t)
	fetch := []string{"data", "fetch", "cmu", "--url", server.URL + "/DSL-StrongPasswordData.csv", "--cache", "cache"}
	u.exits(0, fetch...)
	server.Close()
	got := u.exits(0, fetch...)
	mustContain(t, got.stderr, "Killourhy")
	u.exits(0, "data", "inspect", "--data", strings.TrimSpace(got.stdout))
}

func TestRunsAmongTheDataAreNotReadAsData(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "data", "export", "--source", "abm,subjects=4", "--out", "typing.csv")
	first := u.exits(0, "run", "--data", ".", "--method", "manhattan")
	u.exits(0, "run", "--data", ".", "--method", "manhattan", "--shard", "1/2", "--out", "runs/second")
	if second := u.exits(0, "run", "--resume", "--out", "runs/second"); second.stdout != first.stdout || second.stderr != "" {
		t.Errorf("the second run differs, or warns:\n%s%s", second.stderr, second.stdout)
	}
}

// runTool runs another program than keybench in the user's folder.
func (u *user) runTool(words []string) {
	u.t.Helper()
	command := exec.Command(words[0], words[1:]...)
	command.Dir = u.dir
	if output, err := command.CombinedOutput(); err != nil {
		u.t.Fatalf("%q: %v\n%s", words, err, output)
	}
}

func TestABuiltInRefusesAnEmptyParameter(t *testing.T) {
	t.Parallel()
	mustContain(t, newUser(t).exits(exitBadInput, "data", "inspect", "--source", "abm,text=").stderr, "parameter text is empty")
}
