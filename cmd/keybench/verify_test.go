package main

import (
	byteorder "encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// filesIn lists the files under one of the user's folders, by their paths from the user's own.
func (u *user) filesIn(dir string) (names []string) {
	u.t.Helper()
	err := fs.WalkDir(os.DirFS(u.dir), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		u.t.Fatal(err)
	}
	return names
}

func (u *user) writeWithChecksum(name string, content []byte) {
	u.write(name, string(byteorder.LittleEndian.AppendUint32(content, crc32.ChecksumIEEE(content))))
}

func runToVerify(t *testing.T) *user {
	u := newUser(t)
	u.exits(0, "run", "--source", "abm,subjects=10,keystrokes=150,keyboards=laptop", "--method", "random-forest,trees=5",
		"--protocol", "same-keyboard", "--protocol", "continuous", "--protocol", "aging", "--seed", "9007199254740993", "--out", "run")
	mustContain(t, u.exits(0, "verify", "run").stdout, "Verified")
	return u
}

func TestVerifyNamesEditsToTheScorecard(t *testing.T) {
	t.Parallel()
	u := runToVerify(t)
	const name, first = "run/scorecard.json", "results[random-forest, same-keyboard, laptop, laptop]"
	original := u.read(name)
	type object = map[string]any
	edit := func(change func(card, result object)) {
		var card object
		decoder := json.NewDecoder(strings.NewReader(original))
		decoder.UseNumber()
		if err := decoder.Decode(&card); err != nil {
			t.Fatal(err)
		}
		change(card, card["results"].([]any)[0].(object))
		u.write(name, mustJSON(t, card))
	}
	nudge := func(by float64) func(_, result object) {
		return func(_, result object) {
			eer, _ := result["eer"].(json.Number).Float64()
			result["eer"] = eer + by
		}
	}
	edit(nudge(1e-10))
	u.exits(0, "verify", "run")
	for want, change := range map[string]func(card, result object){
		first + ".eer is ":                    nudge(1e-8),
		first + ".far is null":                func(_, r object) { r["far"] = nil },
		first + ".fer is missing":             func(_, r object) { delete(r, "fer") },
		first + ".EER was added":              func(_, r object) { r["EER"] = 0 },
		first + `.en50133.verdict is "meets"`: func(_, r object) { r["en50133"].(object)["verdict"] = "meets" },
		first + ".folds[1] is missing":        func(_, r object) { r["folds"] = r["folds"].([]any)[:1] },
		first + ".counts is []":               func(_, r object) { r["counts"] = []any{} },
		first + " is missing":                 func(c, _ object) { c["results"] = c["results"].([]any)[1:] },
		"again at 4] was added":               func(c, r object) { c["results"] = append(c["results"].([]any), r) },
		"dataset.synthetic is false":          func(c, _ object) { c["dataset"].(object)["synthetic"] = false },
		"seed is 9007199254740992":            func(c, _ object) { c["seed"] = 9007199254740992 },
		"schema is missing":                   func(c, _ object) { delete(c, "schema") },
	} {
		edit(change)
		mustContain(t, u.exits(exitCheckFailed, "verify", "run").stderr, want)
	}
	u.write(name, strings.Replace(original, `"eer":`, `"eer": 0, "eer":`, 1))
	mustContain(t, u.exits(exitCheckFailed, "verify", "run", "--format", "json").stdout, `field \"eer\" twice`)
}

func TestVerifyNamesEveryDamagedOrMissingFile(t *testing.T) {
	t.Parallel()
	u := runToVerify(t)
	for _, name := range u.filesIn("run") {
		if strings.HasPrefix(name, "run/logs/") || name == "run/times.json" { // no figure rests on these
			continue
		}
		original := u.read(name)
		flipped := []byte(original)
		flipped[len(flipped)-3] ^= 1
		for _, damaged := range []string{string(flipped), original[:len(original)/2], ""} {
			if u.write(name, damaged); damaged == "" {
				_ = os.Remove(u.path(name))
			}
			mustContain(t, u.exits(exitCheckFailed, "verify", "run").stderr, filepath.Base(name))
		}
		u.write(name, original)
	}
	u.exits(0, "verify", "run")
	u.exits(exitBadInput, "verify", "nowhere")
	mustContain(t, u.exits(exitBadInput, "verify", ".").stderr, "holds no run")
}

func TestWrongContentUnderARightChecksumCausesNoPanic(t *testing.T) {
	t.Parallel()
	u, rng := runToVerify(t), rand.New(rand.NewPCG(1, 0))
	names := slices.DeleteFunc(u.filesIn("run"), func(name string) bool { return !strings.HasSuffix(name, ".bin") })
	caught := 0
	for _, name := range slices.Repeat(append(names[:2:2], names[len(names)-2:]...), 12) {
		original := u.read(name)
		content, from := []byte(original[:len(original)-crc32.Size]), strings.Index(original, `"header"`)
		if at := from + rng.IntN(len(content)-from); rng.IntN(4) == 0 {
			content = content[:at]
		} else {
			content[at] = []byte{0x7f, 0xff, '9', 0}[rng.IntN(4)]
		}
		u.writeWithChecksum(name, content)
		for _, command := range []string{"verify", "export"} {
			if got := u.try(command, "run"); strings.Contains(got.stderr, "goroutine ") {
				t.Fatalf("%s with a changed %s:\n%s", command, name, got.stderr)
			} else if got.code == exitCheckFailed {
				caught++
			}
		}
		u.write(name, original)
	}
	if caught < 12 {
		t.Errorf("only %d changes were caught", caught)
	}
}
