package datasets

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// keep returns the subjects that a list leaves, or the error.
func keep(t testing.TB, list string) string {
	path := filepath.Join(t.TempDir(), "list.csv")
	if err := os.WriteFile(path, []byte(list), 0o666); err != nil {
		t.Fatal(err)
	}
	var pieces []Recording
	for _, subject := range []string{"007", "8", "Ann Lee", "s1", "s2", "user"} {
		pieces = append(pieces, Recording{Subject: subject, Keystrokes: Keystrokes{Keys: []uint16{0}, Press: []int64{0}, Release: []int64{90_000}}})
	}
	var b Builder
	if err := b.Add([]string{"a"}, pieces); err != nil {
		t.Fatal(err)
	}
	if err := b.KeepSubjects(path); err != nil {
		return err.Error()
	}
	d, err := b.Build(0)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(d.Subjects, "+")
}

var subjectLists = map[string]string{
	"s2\ns1\n":                   "s1+s2",
	"\ufeffS1\r\n\r\n s2 \r\ns1": "s1+s2",
	"s1, s2,\n8.0":               "8+s1+s2",
	"# our split, by hand\ns1 s2\n# more\n007": "007+s1+s2",
	"Ann Lee\ns1":             "Ann Lee+s1",
	"user\ns1":                "s1+user",
	"Subject ID\nAnn Lee\ns1": "Ann Lee+s1",
	"Test subjects\n\nage;Participant\n8;s2\n": "s2",
	",subject\n0,s1\n1,8\n":                    "8+s1",
	"subjects\ns1\nTotal":                      "s1",
	"s1\n7":                                    `list.csv:2: the data has no subject "7"`,
	"s3\ns1":                                   `list.csv:1: the data has no subject "s3"; the nearest is "s1"`,
	"s1,test\ns2,train":                        "needs a header",
	"s1\nsubject\ns2":                          `list.csv:2: the data has no subject "subject"`,
	"subject,age\n,30":                         "list.csv:2: the row names no subject",
	"subject\n":                                "lists no subject",
	"":                                         "the file is empty",
}

func TestSubjectListsAsPeopleSaveThem(t *testing.T) {
	for list, want := range subjectLists {
		if got := keep(t, list); got != want && (!strings.Contains(got, "list.csv") || !strings.Contains(got, want) || len(want) < 12) {
			t.Errorf("%q gives %s, want %s", list, got, want)
		}
	}
}

func FuzzSubjectList(f *testing.F) {
	for list := range subjectLists {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		if keep(t, list) == "" {
			t.Error("no subjects, and no error")
		}
	})
}
