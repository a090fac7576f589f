package main

import (
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/scorecards"
)

// python runs a program that has only the folder from "keybench sdk" to find the package and the binary by.
func (u *user) python(interpreter string, args ...string) string {
	u.t.Helper()
	cache := u.t.TempDir()
	u.env = append(u.env, "XDG_CACHE_HOME="+cache, "HOME="+cache, "LocalAppData="+cache)
	cmd := exec.Command(interpreter, args...)
	cmd.Dir, cmd.Env = u.dir, append(os.Environ(), append(u.env, "PYTHONPATH="+strings.TrimSpace(u.exits(0, "sdk").stdout))...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestLoadGivesAProtocolsSplit(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	splitTyping(u, map[string][2]int{"train": {0, 5}, "test": {5, 10}})
	u.python(pythontest.Interpreter(t), "-c", `
import keybench, numpy as np, pytest
apart, whole = keybench.load("test.csv", "typenet", train_data="train.csv"), keybench.load("all.csv", "typenet")
for part in "background", "enrollment", "probes":
    a, b = getattr(apart.split(), part), getattr(whole.split(), part)
    assert all(map(np.array_equal, a.padded(30), b.padded(30))) and [apart.subjects[t] for t in a.typist] == [whole.subjects[t] for t in b.typist]

data = keybench.load(source="`+sentences+`", protocol="typenet,length=30")
assert [s.variant for s in data.splits] == ["5", "1", "2", "7", "10"] and data.split().fold == ""
split = data.split(variant=2)
assert set(split.background.typist) == set(range(8)) and len(split.background) == (data.attempts.typist < 8).sum()
assert split.enrollment.typist.tolist() == np.repeat(range(8, 16), 2).tolist()
last = data.attempts[data.attempts.typist == 15]
assert np.array_equal(split.probes.features[-5:], last.features[10:15]) and len(split.probes) == 40
assert {len(k) for k in data.attempts.keystrokes} == {30}
assert np.allclose(last.features[:, 0], last.padded(30).values[:, :, 0].mean(axis=1))

data = keybench.load(source="`+smallData+`")
a, b = data.splits
assert (a.fold, b.fold) == ("A", "B") and np.array_equal(a.background.features, b.enrollment.features)
assert sum(len(s.enrollment) + len(s.probes) for s in data.splits) == len(data.attempts)
frame = data.to_frame()
assert frame.groupby("role").session.nunique().to_dict() == {"enrollment": 2, "probe": 2}
assert frame.groupby("fold").subject.nunique().to_dict() == {"A": 6, "B": 6}

for options, message in ({"path": "absent.csv"}, "absent.csv"), ({"protocol": "cmu-2009"}, "does not apply"):
    with pytest.raises(keybench.CommandError, match=message):
        keybench.load(source="`+smallData+`", **options)`)
}

// cells define manhattan from globals, a module and a file of the working folder.
const cells = `
import pathlib, keybench, numpy as np, helper
SIGN = -1
def distance(a, b, order): return np.linalg.norm(a - b, order, axis=1)
# %%
class Mine(keybench.Embedding):
    order = keybench.param(2)
    def embed(self, attempts): return attempts.features * float(pathlib.Path("scale.txt").read_text())
    def enroll(self, rows): return helper.center(rows)
    def score(self, center, rows): return SIGN * distance(rows, center, self.order)
# %%
data = keybench.load(source="` + smallData + `")
card = keybench.evaluate(Mine, data, parameters={"order": 1}, rivals=["manhattan"], protocol="same-keyboard", out="run")
assert card.to_frame().method.tolist() == ["Mine", "manhattan"]
print(card)
# %%
class Broken(Mine):
    def embed(self, attempts): return 1 / 0
try:
    keybench.evaluate(Broken, data)
except keybench.CommandError as error:
    print("raised", error)
`

// expectEvaluated has the interpreter run a program that runs the cells, and returns what that printed.
func expectEvaluated(t *testing.T, interpreter, program string) string {
	u := newUser(t)
	u.write("helper.py", "def center(rows): return rows.mean(axis=0)")
	u.write("scale.txt", "2")
	printed := u.python(interpreter, "-c", program, cells)
	mustContain(t, printed, "not sealed", "raised", "ZeroDivisionError")
	card, err := scorecards.Parse([]byte(u.read("run/scorecard.json")))
	if err != nil {
		t.Fatal(err)
	}
	got, want := resultOf(t, card, "Mine", "same-keyboard"), resultOf(t, card, "manhattan", "same-keyboard")
	if !(math.Abs(got.EER.Float()-want.EER.Float()) < 1e-9) || got.Audit != scorecards.AuditPassed {
		t.Errorf("EER %v and audit %s, want the built-in's %v", got.EER, got.Audit, want.EER)
	}
	mustContain(t, strings.Join(scorecards.MarkNames(card.Marks("Mine")), ","), "not sealed")
	return printed
}

func TestEvaluateAClassThatHasNoFile(t *testing.T) {
	t.Parallel()
	expectEvaluated(t, pythontest.Interpreter(t), "import sys; exec(sys.argv[1], {})")
}

func TestEvaluateFindsDigestsWhereTheirClassIsDefined(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, file := range []string{"here.digests", "nets/there.digests"} {
		u.exits(0, "data", "digests", "--source", smallData, "--out", file)
	}
	u.write("nets/net.py", `import keybench
class Net(keybench.Embedding):
    pretrained_on = ["there.digests"]
    def embed(self, attempts): return attempts.features`)
	mustContain(t, u.python(pythontest.Interpreter(t), "-c", `
import keybench, nets.net
class Mine(nets.net.Net): tuned_on = "here.digests"
print(keybench.evaluate(Mine, keybench.load(source="`+smallData+`"), protocol="same-keyboard"))`), "pretrained on this dataset", "tuned on this dataset")
}
