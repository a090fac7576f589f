package table_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/keybench/keybench/datasets/table"
)

// usersAndTimes spells the columns user and time, or the error.
func usersAndTimes(path string, unit table.Unit) string {
	rows, err := table.Open(path, table.Layout{Missing: table.Require("user", "time")})
	if err != nil {
		return err.Error()
	}
	defer rows.Close()
	text := ""
	for rows.Next() {
		text += fmt.Sprint(rows.Label(0, ""), rows.Time(1, unit), " ")
	}
	if rows.Err() != nil {
		return rows.Err().Error()
	}
	return text
}

func TestAMarkMustShowThatItIsDecimal(t *testing.T) {
	for _, c := range []struct {
		separator, times string
		unit             table.Unit
		want             string
	}{
		{"\t", "986 1,068 1,200", table.Milliseconds, `a.txt:3: column "time" has a mark that may`},
		{";", "986 1,068", table.Milliseconds, "a.txt:3:"},
		{";", "986 1.068", table.Milliseconds, "a.txt:3:"},
		{"\t", "1,068 86,5", table.Milliseconds, "a1068 a86500"},
		{"\t", "1,068", table.Seconds, "a1068000"},
		{"\t", "1.068", table.Milliseconds, "a1068"},
	} {
		content := "user" + c.separator + "time\n"
		for time := range strings.FieldsSeq(c.times) {
			content += "a" + c.separator + time + "\n"
		}
		path := filepath.Join(t.TempDir(), "a.txt")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := usersAndTimes(path, c.unit); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestAFormulaWithNoValueFailsOnlyWhereItIsRead(t *testing.T) {
	for cell, want := range map[string]string{"A2": `a.xlsx:2: column "user" is a formula with no stored value`, "C2": "ann5000"} {
		book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "a.xlsx")
		for _, err := range []error{
			book.SetSheetRow("Sheet1", "A1", &[]string{"user", "time", "twice"}), book.SetSheetRow("Sheet1", "A2", &[]any{"ann", 5}),
			book.SetCellValue("Sheet1", cell, nil), book.SetCellFormula("Sheet1", cell, "2*B2"), book.SaveAs(path),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if got := usersAndTimes(path, table.Milliseconds); !strings.Contains(got, want) {
			t.Errorf("a formula in %s: got %s", cell, got)
		}
	}
}
