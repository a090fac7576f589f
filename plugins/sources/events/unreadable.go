package events

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

const needsSource = `needs a source of its own: "keybench new source python DIR" writes one to start from`

// explainNoHeader says what a user can do about a file whose columns were not found.
func (r *fileReader) explainNoHeader(err error) error {
	var noHeader *table.NoHeaderError
	if !errors.As(err, &noHeader) {
		return err
	}
	if layout := r.unreadableLayout(); layout != "" {
		return fmt.Errorf("%s: %s, and events reads only a row for each keystroke or event, with its time on a clock. This layout %s", r.file.Path, layout, needsSource)
	}
	advice := ""
	if len(noHeader.Missing) >= 2 && len(r.format.Header)+len(r.format.Columns) == 0 {
		advice = ". Parameters follow the source, as in --source events,key=COLUMN"
		if !noHeader.JSON {
			advice += "; a file with no header needs columns=key+event+time or the like"
		}
		if r.keepSpans {
			advice += "; a pattern such as names=*.csv leaves other files out"
		}
	}
	return fmt.Errorf("%w%s. If no column holds that, the layout %s", err, advice, needsSource)
}

// unreadableLayout looks in the first rows for a layout that no parameter can describe.
func (r *fileReader) unreadableLayout() string {
	var (
		sql      = regexp.MustCompile(`(?i)^\W*(insert\W+into|create\W+table|(my|postgre)sql\W+(database\W+)?dump)\b`)
		vector   = regexp.MustCompile(`(-?\d+(\.\d+)?[ ,;|]+){7}-?\d`)
		relative = regexp.MustCompile(`^(flight|latency|interval|delta|gap|iki|dd|ud|since|timesince|downdown|updown|presstopress|releasetopress)`)
	)
	rows, err := r.file.Open(table.Layout{Headerless: true, Ragged: true, Sheet: r.format.Sheet, Missing: func(table.Header) []string { return nil }})
	if err != nil {
		return ""
	}
	defer rows.Close()
	for n := 0; n < table.MaxTitleRows && rows.Next(); n++ {
		cells := make(table.Header, rows.Width())
		for i := range cells {
			if cells[i] = string(rows.Cell(i)); rows.Width() > 1 && vector.MatchString(cells[i]) {
				return "a cell holds a whole list of times"
			}
		}
		if sql.MatchString(strings.Join(cells, " ")) {
			return "this is an SQL dump"
		}
		if found := r.format.findColumns(cells, r.named); n == 0 && max(found.of[pressRole], found.of[timeRole]) < 0 {
			for _, name := range cells {
				if relative.MatchString(table.Fold(name)) {
					return "the times count from one key to the next"
				}
			}
		}
	}
	return ""
}
