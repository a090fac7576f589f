package attributes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/keybench/keybench/cmd/keybench/internal/attributes"
)

// group spells each subject's group, then the notes, or else the error.
func group(t *testing.T, path, by, subjects string) string {
	t.Helper()
	parsed, err := attributes.ParseBy(by)
	if err != nil {
		return err.Error()
	}
	g, err := attributes.Group(attributes.Request{Path: path, By: parsed}, strings.Fields(subjects))
	if err != nil {
		return err.Error()
	}
	var groups []string
	for _, place := range g.Of {
		groups = append(groups, append([]string{"-"}, g.Names...)[place+1])
	}
	return fmt.Sprintf("[%s] of %q %s", strings.Join(groups, "|"), g.Names, strings.Join(g.Notes, "; "))
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	ages := "id,age\n1,20\n2,21\n3,22\n4,23\n5,24\n6,25\n7,26\n8,27\n9,28\n"
	for _, c := range []struct{ table, by, subjects, want string }{
		{"subject,hand\na,L\nb,R\nz,X\n", "Hand", "a b", `[L|R] of ["L" "R"] `},
		{"People\n\nUser ID;Hand\nA;left\nb;Left\nc;left\nd;ｌｅｆｔ.\n", "hand", "a b c d", `[left|left|left|left] of ["left"]`},
		{"PARTICIPANT_ID\tGENDER\tNATIVE_LANGUAGE\tFINGERS\n5\tnone\t\"en\t9-10\n7\tmale\t\xe9\t1-2\n", "FINGERS", "5 7", `[9-10|1-2] of ["1-2" "9-10"]`},
		{"id,gender\n5,none\n7,NA\n8,#N/A\n9,male\n", "gender", "5 7 8 9", `[none|-|-|male] of ["male" "none"] In no group, with no value in the table: 2 of 4`},
		{"id,country\n5,NA\n7,US\n", "country", "5 7", "[NA|US]"},
		{"id,course\n1.0,1.0\n2.0,0\n", "course", "1 2 3", `[1|0|-] of ["0" "1"] In no group, with no row in the table: 1 of 3 subjects, such as "3"`},
		{"id,x\nA,1\na,2\n", "x", "A a", "[1|2]"},
		{"id,x\n7,p\n007,q\n", "x", "007 7", "[q|p]"},
		{"id,x\n1,\n1,p\n1,P\n1,NA\n2,NA\n2,q\n", "x", "1 2", "[p|q]"},
		{"id;age\n1;24,5\n2;25\n3;40\n4;\n", "age:25,40", "1 2 3 4", "[under 25|25 to under 40|40 and over|-]"},
		{ages, "age", "1 2 3 4 5 6 7 8 9", `of ["under 23" "23 to under 26" "26 and over"] The numbers in "age" are cut into thirds`},
		{"id,a:b\n1,p\n", "a:b", "1", "[p]"},

		{"id,x\n1,p\n2,q\n1,q\n", "x", "1 2", `people.txt:4: subject "1" has another "x" than on line 2`},
		{"id,x\n7,p\n100,q\n", "x", "007 100", `the table has a subject "7", and the run "007"`},
		{"id,x\n7,p\n", "x", "s7", `no row is for a subject of the run, such as "s7"`},
		{"id,x\n7,\n", "x", "7", `no subject of the run has a value in "x"`},
		{ages + "10,old\n", "age", "1 2 3 4 5 6 7 8 9 10", `people.txt:11: column "age" is not a number`},
		{"id,x\n1,inf\n", "x:3", "1", "is not a finite number"},
		{"id,x,x\n1,p,q\n", "x", "1", `two columns are named "x"`},
		{"id,age\n1,3\n", "gender", "1", `lacks the column "gender" (it has ["id" "age"])`},
		{"who,age\n1,3\n", "age", "1", "--subject-column"},
		{ages, "age:40,25", "1", "rising numbers"},
		{ages, "age:25,", "1", "rising numbers"},
	} {
		path := filepath.Join(t.TempDir(), "people.txt")
		if err := os.WriteFile(path, []byte(c.table), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := group(t, path, c.by, c.subjects); !strings.Contains(got, c.want) {
			t.Errorf("%q by %s:\n got %s\nwant %s", c.table, c.by, got, c.want)
		}
	}
}

func TestEverySheetIsReadAndMustAgree(t *testing.T) {
	t.Parallel()
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "people.xlsx")
	for i, rows := range [][][]any{{{"User_ID", "Age", "Hand"}, {1, 30, "L"}}, {{"Hand", "User_ID", "Age"}, {"R", 1, 30}, {"R", 2, 20}}} {
		sheet := fmt.Sprint("P", i+1)
		_, err := book.NewSheet(sheet)
		for j := 0; j < len(rows) && err == nil; j++ {
			err = book.SetSheetRow(sheet, fmt.Sprint("A", j+1), &rows[j])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	for by, want := range map[string]string{"Age:25": "[25 and over|under 25]", "Hand": `than on line 2 of sheet "P1"`} {
		if got := group(t, path, by, "1 2"); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzParseBy(f *testing.F) {
	f.Add("age:25,40")
	f.Add("a:b:-1e3")
	f.Fuzz(func(t *testing.T, text string) {
		by, err := attributes.ParseBy(text)
		for i := 1; err == nil && i < len(by.Cuts); i++ {
			if !(by.Cuts[i-1] < by.Cuts[i]) {
				t.Errorf("%q gives %v", text, by.Cuts)
			}
		}
	})
}
