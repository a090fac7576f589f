package datasets

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// conventions are the orders that day, month and year may have in a label.
var conventions = []string{"dmy", "mdy", "ymd"}

// months are January to December in English, German, French, Spanish, Italian and Portuguese, and the seasons that lie within a year.
var months = []string{
	"january jan januar janvier enero gennaio janeiro", "february feb februar février febrero febbraio fevereiro", "march mar märz mars marzo março",
	"april apr avril abril aprile spring", "may mai mayo maggio maio", "june jun juni juin junio giugno junho", "july jul juli juillet julio luglio julho summer",
	"august aug août agosto", "september sept sep septembre septiembre settembre setembro", "october oct oktober okt octobre octubre ottobre outubro autumn fall",
	"november nov novembre noviembre novembro", "december dec dezember dez décembre diciembre dicembre dezembro",
}

// spelling is one way to write a date. Under each convention, fields says what the pattern's groups hold.
type spelling struct {
	pattern *regexp.Regexp
	fields  [3]string
}

// spellings are tried in order. Y is a year of four digits, N one or two digits, M a month's name, and ~ a separator.
var spellings = sync.OnceValue(func() (all []spelling) {
	names := strings.ReplaceAll(strings.Join(months, " "), " ", "|")
	expand := strings.NewReplacer("<", `(?:^|\D)`, ">", `(?:\D|$)`, "{", `(?:^|\PL)`, "}", `(?:\PL|$)`, "Y", `((?:19|20)\d\d)`,
		"N", `(\d\d?)`, "M", "("+names+")", "~", `[-/._,' ]`, "T", `(?:st|nd|rd|th)?`)
	for _, s := range [][2]string{
		// The year of 01-02-2024_10-30 must not be taken with the time of day.
		{`<N[-/.]N[-/.]Y(?:[^-/.\d]|$)`, "dmy mdy"}, {`^\D*(\d\d)~(\d\d)~Y>`, "dmy mdy"},
		{`<Y~N~N>`, "ymd"}, {`<N~ ?N~ ?Y>`, "dmy mdy -"}, {`{M +N \d\d:\d\d:\d\d (?:\pL+ )?Y>`, "mdy"}, {`{(?:week|wk|k?w)~*N~+Y>`, "wy"},
		{`<NT~*(?:of |de )?M~*(?:de )?Y>`, "dmy"}, {`{M~*NT~+Y>`, "mdy"}, {`<Y~*M~*N>`, "ymd"}, {`{M~*Y>`, "my"}, {`<Y~*M}`, "ym"},
		{`<N~*M~*(\d\d)(?:[^\d:]|$)`, "dmy dmy ymd"}, {`{M~*N~+(\d\d)(?:[^\d:]|$)`, "mdy"},
		{`{M-([12]\d)$`, "md md my"}, {`{M~*N>`, "md"}, {`(?:^|[^\pL\d])NT~*(?:of )?M}`, "dm"}, {`{M}`, "m"},
		{`<(\d\d)(\d\d)Y>`, "dmy mdy -"}, {`<N\.N\.(\d\d)>`, "dmy mdy -"}, {`<N[-/]N[-/](\d\d)>`, "dmy mdy ymd"},
		{`^N\.N\.$`, "dm"}, {`^N月N日`, "md"},
		{`<N[-/.]Y>`, "my"}, {`{q([1-4])~+Y>`, "my"}, {sixDigits, "dmy mdy ymd"},
		// These may be no dates at all, so the last convention reads them as two numbers.
		{`^(?:(?:mon|tue|wed|thu|fri|sat|sun)\pL*,? )?N/N(?: \d\d?:.*)?$`, "dm md ab"}, {`^(\d\d)[-.](\d\d)$`, "dm md ab"},
	} {
		fields := strings.Fields(s[1])
		all = append(all, spelling{regexp.MustCompile(expand.Replace(s[0])), [3]string{fields[0], fields[1%len(fields)], fields[2%len(fields)]}})
	}
	return all
})

// date is what a label says under one convention.
type date struct {
	// day counts from year 0, with 31 days in every month. It is under a year where the label has none.
	day int
	// rest is the label without the date.
	rest string
	// mayBeNumbers says that the label is two numbers alone.
	mayBeNumbers bool
}

const daysInYear = 12 * 31

func parseDate(label string, convention int) (date, bool) {
	label = strings.ToLower(label)
	for _, s := range spellings() {
		at, fields := s.pattern.FindStringSubmatchIndex(label), s.fields[convention]
		if at == nil || fields == "-" {
			continue
		}
		value := map[rune]int{'d': 1}
		for i, field := range fields {
			text := label[at[2*i+2]:at[2*i+3]]
			number, err := strconv.Atoi(text)
			if err != nil {
				number = 1 + slices.IndexFunc(months, func(names string) bool { return slices.Contains(strings.Fields(names), text) })
			} else if field == 'y' && len(text) <= 2 {
				number += 2000
			}
			value[field] = number
		}
		if week, ok := value['w']; ok {
			value['m'], value['d'] = 1+week/5, 1+week%5 // which keeps the order
		}
		parsed := date{rest: label[:at[2]] + " " + label[at[len(at)-1]:], mayBeNumbers: s.fields[2] == "ab"}
		if fields == "ab" {
			parsed.day = daysInYear + 100*value['a'] + value['b']
			return parsed, true
		}
		if parsed.day = value['y']*daysInYear + (value['m']-1)*31 + value['d'] - 1; 1 <= value['m'] && value['m'] <= 12 && 1 <= value['d'] && value['d'] <= 31 {
			return parsed, true
		}
		break
	}
	return date{}, false
}

// readDates returns the labels' dates under each convention that may be the data's, or nothing if
// under half of them are dates. One that reads fewer labels than another is not the data's, nor is one
// that spreads them over many more years.
func readDates(labels []string, chosen string) (readings []map[string]date) {
	most := (len(labels) + 1) / 2
	// 1/2 and 2/1 are as likely to be two joined labels; 01/02 or 12/26 is not.
	long := slices.ContainsFunc(labels, func(label string) bool { return len(label) >= len("01/02") })
	for convention, name := range conventions {
		if chosen != "" && chosen != "ymd" && chosen != name {
			continue
		}
		dates := map[string]date{}
		for i, label := range labels {
			if len(dates)+len(labels)-i < most {
				break
			}
			if parsed, ok := parseDate(label, convention); ok && (long || !parsed.mayBeNumbers) {
				dates[label] = parsed
			}
		}
		if len(dates) > most {
			most, readings = len(dates), nil
		}
		if len(dates) == most {
			readings = append(readings, dates)
		}
	}
	const longStudy = 5 * daysInYear
	usualStudy := longStudy
	// Six digits are as often a serial number, a time of day or three counters, and most can be read in two ways.
	if slices.ContainsFunc(labels, isSixDigits) {
		const earliest = 2002 * daysInYear // a counter would start in the year 00 or 01
		readings = slices.DeleteFunc(readings, func(dates map[string]date) bool {
			return spread(dates) > longStudy || slices.ContainsFunc(labels, func(label string) bool { return dates[label].day < earliest })
		})
		usualStudy = daysInYear - 1
	}
	if slices.ContainsFunc(readings, func(dates map[string]date) bool { return spread(dates) <= usualStudy }) {
		readings = slices.DeleteFunc(readings, func(dates map[string]date) bool { return spread(dates) > usualStudy })
	}
	return readings
}

const sixDigits = `^(?:\pL+[-_ ])?(\d\d)[_ ]?(\d\d)[_ ]?(\d\d)$`

var isSixDigits = regexp.MustCompile(sixDigits).MatchString

func spread(dates map[string]date) int {
	first, last := 1<<30, 0
	for _, d := range dates {
		first, last = min(first, d.day), max(last, d.day)
	}
	return last - first
}

// orderByDate orders labels of one day by the rest of their text.
func orderByDate(labels []string, dates map[string]date) (order []int, doubt error) {
	days, rests := make([]int, len(labels)), make([]string, len(labels))
	for i, label := range labels {
		parsed, ok := dates[label]
		if !ok {
			return indexesTo(len(labels)), fmt.Errorf("%q is not a date as the other sessions' labels are", label)
		}
		days[i], rests[i] = parsed.day, parsed.rest
	}
	order, doubt = orderByWords(rests, labels)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(days[i], days[j]) })
	days = pick(days, order)
	first, last := labels[order[0]], labels[order[len(order)-1]]
	if days[0] < daysInYear && (days[len(days)-1] >= daysInYear || mayWrap(days, daysInYear)) {
		return order, fmt.Errorf("%q has no year, so it may come before or after %q", first, last)
	}
	if len(slices.Compact(days)) == len(labels) {
		return order, nil
	}
	return order, doubt
}

// mayWrap reports whether ascending places in a cycle, such as January and December, lie closer together across its end.
func mayWrap(places []int, cycle int) bool {
	across := places[0] + cycle - places[len(places)-1]
	for i := 1; i < len(places); i++ {
		if places[i]-places[i-1] > across {
			return true
		}
	}
	return false
}
