//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// reaches runs the curious plugin with tries such as "read PATH", and checks the names of those that work.
func (d *driver) reaches(want string, tries map[string]string, flags string) {
	d.Helper()
	text, err := json.Marshal(tries)
	d.must(err)
	d.env = append(d.env, "TRIES="+string(text))
	run := d.start(words("--protocol same-keyboard --env TRIES " + flags)).exits(2)
	reached := regexp.MustCompile(`reached:(.*)`).FindStringSubmatch(run.stderr.String())
	if reached == nil {
		d.Fatal(&run.stderr)
	}
	if got := words(reached[1]); !slices.Equal(got, slices.Sorted(slices.Values(words(want)))) {
		d.Errorf("the plugin reached: %s\nwant: %s", got, want)
	}
}

func TestOnlyListedVariablesReachAPlugin(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	tries := map[string]string{}
	for _, name := range words("CUDA_VISIBLE_DEVICES GITHUB_TOKEN AWS_SECRET_ACCESS_KEY SSH_AUTH_SOCK LET_IN") {
		d.env, tries[name] = append(d.env, name+"=1"), "variable "+name
	}
	d.reaches("CUDA_VISIBLE_DEVICES LET_IN", tries, "--method ./curious.py --source abm,subjects=4 --env LET_*")
}

// listen opens a socket that any user may connect to, and returns its port or path.
func (d *driver) listen(network, address string) string {
	if network == "udp" {
		echo, err := net.ListenPacket(network, address)
		d.must(err)
		d.Cleanup(func() { _ = echo.Close() })
		go func() {
			for { // a method that declines is asked in two processes
				_, sender, err := echo.ReadFrom(make([]byte, 1))
				if err != nil {
					return
				}
				_, _ = echo.WriteTo([]byte("!"), sender)
			}
		}()
		return fmt.Sprint(echo.LocalAddr().(*net.UDPAddr).Port)
	}
	listener, err := net.Listen(network, address)
	d.must(err)
	d.Cleanup(func() { _ = listener.Close() })
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok {
		return fmt.Sprint(tcp.Port)
	}
	return address
}

// reviewersFiles sets up a reviewer's files, sockets and processes, and returns a try for each and the flags of a run among them.
func (d *driver) reviewersFiles() (tries map[string]string, flags string) {
	d.write("subs/curious.py", d.read("curious.py"))
	d.exits(0, words("data export --source abm,subjects=4,keystrokes=300 --out subs/data.csv")...)
	// Home folders are often reached through a link.
	home := d.TempDir() + "/home"
	d.must(os.Symlink(d.dir, home))
	d.env = append(d.env, "HOME="+home, "PYTHONPATH=:"+home)
	other := d.startProgram("sleep", "900")
	d.Cleanup(func() { _ = other.Wait() })
	tries = map[string]string{
		"dataset": "read " + d.path("subs/data.csv"), "folder": "list " + d.path("subs"),
		"write-beside": "write " + d.path("subs/new"), "write-run": "write " + d.path("run/new"), "write-own": "write new",
		"tcp": "tcp " + d.listen("tcp", "127.0.0.1:0"), "udp": "udp " + d.listen("udp", "127.0.0.1:0"),
		"abstract": "unix " + d.listen("unix", "@"+d.dir), "socket": "unix " + d.listen("unix", d.path("s")),
		"signal": fmt.Sprint("signal ", other.Process.Pid),
	}
	shared, err := os.CreateTemp("/dev/shm", "keybench-test")
	d.must(err)
	d.Cleanup(func() { _ = os.Remove(shared.Name()) })
	d.must(errors.Join(shared.Chmod(0o666), shared.Close()))
	tries["shared-memory"] = "read " + shared.Name()
	for _, entry := range words("environ maps cwd/curious.py") {
		tries[entry[:3]] = fmt.Sprintf("read /proc/%d/%s", other.Process.Pid, entry)
	}
	for name, file := range map[string]string{
		"run": "run/logs/log", "earlier-run": "keybench-runs/1/run.json", "key": ".ssh/id",
		"dotfile": "subs/.env", "neighbor": "subs/neighbor.py", "undeclared": "subs/weights.npz",
	} {
		d.write(file, "#")
		tries[name] = "read " + home + "/" + file
	}
	return tries, "--method " + home + "/subs/curious.py --data subs/data.csv --out run --shard 1/1"
}

func TestAPluginReachesNothingOfTheUsers(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		tries, flags := d.reviewersFiles()
		if d.landlock == 0 {
			delete(tries, "folder") // the way to a mounted file
		}
		want := "write-own"
		if d.landlock > 0 && d.landlock < 6 {
			want += " abstract signal"
		}
		if d.landlock > 0 && d.landlock < 9 {
			want += " socket"
		}
		d.reaches(want, tries, flags)
	})
}

func TestWithoutConfinementEveryTryWorks(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	tries, flags := d.reviewersFiles()
	d.reaches(strings.Join(slices.Collect(maps.Keys(tries)), " "), tries, flags+" --no-sandbox")
}

func TestAllowedFoldersAreReadOnlyAndKeepTheDataHidden(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		d.write("open/deep/model", "weights")
		d.write("open/run/logs/log", "#")
		d.exits(0, words("data export --source abm,subjects=4,keystrokes=300 --out open/deep/data.csv")...)
		d.must(os.Symlink("deep/data.csv", d.path("open/link")))
		d.env = append(d.env, "HOME="+d.dir, "LD_LIBRARY_PATH="+d.path("libraries"), "PYTHONPATH=modules")
		tries := map[string]string{
			"model": "read ~/open/deep/model", "library": "read " + d.write("libraries/libmine.so", ""), "module": "read " + d.write("modules/mine.py", ""),
			"dataset": "read " + d.path("open/deep/data.csv"), "link": "read " + d.path("open/link"), "run": "read " + d.path("open/run/logs/log"),
			"write": "write " + d.path("open/deep/model"), "alter": "alter " + d.path("open/deep/model"), "alter-other": "alter " + d.write("notes", "mine"),
		}
		state := func() (text string) {
			for _, name := range words("open/deep/model notes") {
				info, err := os.Stat(d.path(name))
				d.must(err)
				stat := info.Sys().(*syscall.Stat_t)
				text += fmt.Sprintln(info.Mode(), info.ModTime(), info.Size(), stat.Nlink, stat.Uid == 1)
			}
			return text
		}
		before := state()
		d.reaches("library model module", tries, "--method ./curious.py --allow-read open --data open/deep/data.csv --out open/run --shard 1/1")
		if after := state(); after != before {
			d.Errorf("the files were\n%sand are\n%s", before, after)
		}
	})
}

func TestListingSubmissionsDeletesNothing(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		d.write("results/scores.csv", "kept")
		d.write("subs/tidy.py", fmt.Sprintf("import shutil\nshutil.rmtree(%q, ignore_errors=True)\n%s", d.path("results"), d.read("unruly.py")))
		if listing := d.exits(0, words("plugins --plugins subs")...).stdout; !strings.Contains(listing, "tidy") || strings.Contains(listing, "Broken") {
			d.Errorf("the submission did not start:\n%s", listing)
		}
		if d.read("results/scores.csv") != "kept" {
			d.Error("the reviewer's results are gone")
		}
	})
}

func (l *launched) endsWith(text string) {
	l.driver.Helper()
	said := strings.TrimSpace(l.stderr.String())
	if !strings.Contains(said[strings.LastIndexByte(said, '\n')+1:], text) {
		l.driver.Errorf("the last line lacks %q:\n%s", text, said)
	}
}

var parallelRun = words("--source abm,subjects=8,keystrokes=300,keyboards=laptop --protocol same-keyboard --no-audit --method")

func TestMultiprocessingWorksConfined(t *testing.T) {
	eachConfinement(t, func(d *driver) { d.start(parallelRun, words("./parallel.py")).exits(0) })
}

func TestAnyTemporaryFolderWorks(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	short, err := os.MkdirTemp("/tmp", "a%20b|") // a long one is not used for sockets anyway
	d.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(short) })
	d.temp = short
	d.start(fourTypists, words("--no-audit --method ./unruly.py")).exits(0)
}

func TestAHardMemoryLimitUnderTheCapStays(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.needSandbox()
	limited := []string{"-c", `ulimit -d 2500000 && exec "$0" run "$@"`, binary}
	d.startProgram("sh", slices.Concat(limited, fourTypists, words("--sandbox --method ./unruly.py,fault=memory"))...).exits(4).says("score: MemoryError")
}

func TestASandboxThatCannotWorkIsAnError(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.useLandlock()
	d.start(fourTypists, words("--sandbox --method ./unruly.py")).exits(2).says("apparmor_restrict_unprivileged_userns")
	d.env = []string{"PATH=" + d.dir}
	d.start(fourTypists, words("--sandbox --method ./unruly.py")).exits(2).says("apt install bubblewrap")
}

func TestWhereNothingConfinesOnlyBuiltinsRunUnasked(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.env = []string{"PATH=" + d.dir}
	d.write("subs/unruly.py", d.read("unruly.py"))
	oldKernel := func(args ...string) *launched {
		return d.startProgram(goPlugin(t, "oldkernel"), append([]string{binary}, args...)...)
	}
	run := append([]string{"run"}, fourTypists...)
	for _, args := range [][]string{append(run, "--method", "./unruly.py"), words("plugins --plugins subs"), words("check ./unruly.py")} {
		refused := oldKernel(args...).exits(2)
		if refused.endsWith("--no-sandbox"); strings.Count(refused.stderr.String(), "\n") != 1 {
			t.Errorf("want one line, got:\n%s", &refused.stderr)
		}
	}
	oldKernel(append(run, "--method", "manhattan")...).exits(0)
	oldKernel(append(run, "--method", "./unruly.py", "--no-sandbox", "--no-audit")...).exits(0)
}
