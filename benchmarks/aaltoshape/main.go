// Command aaltoshape writes generated typists in the shape and layout of the full Aalto dataset:
// a file a person, 15 sentences each, 54 keystrokes a sentence.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"

	"github.com/keybench/keybench/datasets/keys"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/sources/abm"
)

const (
	header = "PARTICIPANT_ID\tTEST_SECTION_ID\tSENTENCE\tUSER_INPUT\tKEYSTROKE_ID\tPRESS_TIME\tRELEASE_TIME\tLETTER\tKEYCODE\n"
	// The real files repeat two sentences of about this length in every row.
	sentence    = "A sentence as long as the real ones would be."
	epochMillis = 1_471_900_000_000
)

// files is an sdk.Output, of which the generator uses these two methods.
type files struct {
	sdk.Output
	dir   string
	codes map[string]int
}

func (files) MarkSynthetic() {}

func (f files) Write(r sdk.Recording) error {
	sample, err := strconv.Atoi(r.Sample)
	if err != nil {
		return err
	}
	var text []byte
	if sample == 1 {
		text = []byte(header)
	}
	start := epochMillis + int64(sample)*600_000 - r.Keystrokes[0].Press/1000
	prefix := fmt.Sprintf("%s\t%s%02d\t%s\t%[4]s\t", r.Subject, r.Subject, sample, sentence)
	for i, k := range r.Keystrokes {
		text = append(text, prefix...)
		for _, n := range []int64{int64(10_000_000 + 100*sample + i), start + k.Press/1000, start + k.Release/1000} {
			text = append(strconv.AppendInt(text, n, 10), '\t')
		}
		text = append(strconv.AppendInt(append(text, k.Key[0], '\t'), int64(f.codes[k.Key]), 10), '\n')
	}
	file, err := os.OpenFile(filepath.Join(f.dir, r.Subject+"_keystrokes.txt"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	if _, err := file.Write(text); err != nil {
		return err
	}
	return file.Close()
}

func generate(dir string, subjects int) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	out := files{dir: dir, codes: map[string]int{}}
	for code := 255; code > 0; code-- {
		out.codes[keys.FromCode(code)] = code
	}
	source := abm.Source()
	values, err := params.Resolve(source.Params, map[string]string{
		"subjects": strconv.Itoa(subjects), "sessions": "1", "samples": "15", "keystrokes": "54", "keyboards": "laptop",
	})
	if err != nil {
		return err
	}
	return source.Read(sdk.Request{Params: values}, out)
}

func main() {
	subjects := flag.Int("subjects", 168_000, "how many people")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: aaltoshape [-subjects N] NEW-FOLDER")
	}
	if err := generate(flag.Arg(0), *subjects); err != nil {
		log.Fatal(err)
	}
}
