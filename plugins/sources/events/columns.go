package events

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

// role is something that a column can hold. Its name is also the parameter that picks the column.
type role struct {
	name, help string
	// aliases are the usual names, folded, the best first.
	aliases string
}

var roles = []role{
	{"subject", "the typist", "subject user participant typist person username"},
	{"keyboard", "the keyboard", "keyboard"},
	{"session", "the session", "session"},
	{"sample", "the sample", "sample repetition rep attempt trial entry"},
	{"key", "the key's name", "key keyname keypressed keychar keysym char character letter keys"},
	{"keycode", "the key's JavaScript code", "code keycode vkcode vk virtualkey which"},
	{"press", "the time of the press", "press down keydown keypress pressed"},
	{"release", "the time of the release", "release up keyup keyrelease released"},
	{"hold", "how long the key was down", "hold dwell duration"},
	{"event", "down or up", "event eventtype keyevent action direction type state isdown ispressed pressed down"},
	{"time", "the time of the event", "timestamp time timestamps times eventtime ts t datetime epoch unixtime elapsed"},
	{"pressure", "pressure", "pressure force"},
	{"size", "the size of the touch", "size area fingerarea touchsize toolmajor"},
	{"x", "the touch's x", "x rawx"},
	{"y", "the touch's y", "y rawy"},
	{"accel_x", "acceleration", "accelx accelerationx xacceleration"},
	{"accel_y", "acceleration", "accely accelerationy yacceleration"},
	{"accel_z", "acceleration", "accelz accelerationz zacceleration"},
	{"rotation_x", "rotation", "rotationx xrotation"},
	{"rotation_y", "rotation", "rotationy yrotation"},
	{"rotation_z", "rotation", "rotationz zrotation"},
	{"gravity_x", "gravity", "gravityx"},
	{"gravity_y", "gravity", "gravityy"},
	{"gravity_z", "gravity", "gravityz"},
}

// Positions in roles.
const (
	subjectRole = iota
	keyboardRole
	sessionRole
	sampleRole
	keyRole
	keycodeRole
	pressRole
	releaseRole
	holdRole
	eventRole
	timeRole
	firstChannelRole

	labelCount = keyRole
)

// columns are the positions of a table's columns, -1 where there is none.
type columns struct {
	// labels may each be joined from several columns.
	labels [labelCount][]int
	// of is indexed by role. Either event and time are there, or press and one of release and hold.
	of           []int
	only, repeat int
	missing      []string
	// ambiguous is set where several columns could be one label.
	ambiguous string
}

// finder looks columns up by role.
type finder struct {
	columns
	header table.Header
	mapped map[string]string
	// folded are the column names as aliases are spelt, and timed the same without a unit.
	folded, timed []string
}

func (f Format) findColumns(h table.Header, named map[string]string) columns {
	find := finder{header: h, mapped: f.Columns, columns: columns{of: make([]int, len(roles)), only: -1}}
	for _, name := range h {
		inner := name[strings.LastIndexByte(name, '.')+1:] // JSON's "meta.user"
		stem, _ := splitUnit(name)
		find.folded, find.timed = append(find.folded, table.Fold(inner)), append(find.timed, stem)
	}
	for i, r := range roles {
		if _, inPath := named[r.name]; i >= labelCount {
			find.of[i] = find.column(i)
		} else if !inPath {
			find.labels[i] = find.label(r)
		}
	}
	if _, inPath := named["subject"]; !inPath && find.labels[subjectRole] == nil {
		find.lacks("a subject (a column subject, user or participant, or add subject=COLUMN, or names=PATTERN if paths hold it)")
	}
	if find.of[keyRole] < 0 && find.of[keycodeRole] < 0 && !find.isMapped(keyRole) {
		find.lacks("a key (a column key or keycode, or add key=COLUMN)")
	}
	find.chooseTimes()
	if f.OnlyColumn != "" {
		find.only = find.named(f.OnlyColumn)
	}
	find.repeat = h.Index("repeat", "is_repeat", "auto_repeat")
	return find.columns
}

func (f *finder) lacks(what string) { f.missing = append(f.missing, what) }

func (f *finder) isMapped(role int) bool {
	name := f.mapped[roles[role].name]
	return name != "" && name != "none"
}

// named finds a column that the user asked for.
func (f *finder) named(name string) int {
	i := slices.Index(f.header, name)
	if i < 0 {
		i = f.header.Index(name)
	}
	if i < 0 {
		f.lacks(fmt.Sprintf("the column %q", name))
	}
	return i
}

func (f *finder) label(r role) (found []int) {
	if names, ok := f.mapped[r.name]; ok {
		for name := range strings.SplitSeq(names, "+") {
			if name != "none" {
				found = append(found, f.named(name))
			}
		}
		return found
	}
	for i, name := range f.header {
		for _, spelling := range []string{table.Fold(name), f.folded[i]} {
			if isLabel(spelling, r) && !slices.Contains(found, i) {
				found = append(found, i)
			}
		}
	}
	if len(found) < 2 {
		return found
	}
	a, b := f.header[found[0]], f.header[found[1]]
	f.ambiguous = fmt.Sprintf("columns %q and %q could both be the %s: add %[3]s=%[1]s, %[3]s=%[2]s or %[3]s=%[1]s+%[2]s", a, b, r.name)
	// The names of inner objects are not shown, since a logger may file each under the phrase that was typed.
	if dot := strings.LastIndexByte(a, '.'); dot > 0 && strings.HasSuffix(b, a[dot:]) {
		f.ambiguous = fmt.Sprintf("several inner objects have a field %q: if each is a recording, put them in a list; otherwise add %s=OBJECT.%[1]s", a[dot+1:], r.name)
	}
	return found
}

func isLabel(name string, r role) bool {
	for alias := range strings.FieldsSeq(r.aliases) {
		if rest, ok := strings.CutPrefix(name, alias); ok && slices.Contains([]string{"", "id", "index", "idx", "number", "num", "no", "name"}, rest) {
			return true
		}
	}
	return false
}

func (f *finder) column(role int) int {
	r := roles[role]
	if f.isMapped(role) {
		return f.named(f.mapped[r.name])
	} else if f.mapped[r.name] == "none" {
		return -1
	}
	if role == timeRole || role >= pressRole && role <= holdRole {
		return f.timeColumn(r.aliases)
	}
	for alias := range strings.FieldsSeq(r.aliases) {
		if i := slices.Index(f.folded, alias); i >= 0 {
			return f.unique(i)
		}
	}
	return -1
}

// timeColumn allows a unit, and a word such as "time" on either side. A name with a unit is best.
func (f *finder) timeColumn(aliases string) int {
	found := -1
	for alias := range strings.FieldsSeq(aliases) {
		for i, stem := range f.timed {
			before, after, ok := strings.Cut(stem, alias)
			if !ok || !slices.Contains([]string{"", "time", "timestamp", "t", "ts", "at", "key", "keytime"}, before+after) {
				continue
			}
			if _, unit := splitUnit(f.header[i]); unit != "" {
				return f.unique(i)
			}
			if found < 0 {
				found = f.unique(i)
			}
		}
	}
	return found
}

func (f *finder) unique(i int) int {
	if slices.Contains(f.header[i+1:], f.header[i]) {
		f.ambiguous = fmt.Sprintf("two columns are named %q", f.header[i])
	}
	return i
}

// chooseTimes decides between a row a keystroke and a row an event, and forgets the other's columns.
func (f *finder) chooseTimes() {
	of := f.of
	hasEvents := of[eventRole] >= 0 && of[timeRole] >= 0
	if !hasEvents && of[pressRole] < 0 && !f.isMapped(pressRole) {
		if of[pressRole] = f.timeColumn("start"); of[pressRole] < 0 && of[holdRole] >= 0 {
			of[pressRole] = of[timeRole]
		}
		if of[releaseRole] < 0 && !f.isMapped(releaseRole) {
			of[releaseRole] = f.timeColumn("end")
		}
	}
	if of[releaseRole] >= 0 && !f.isMapped(holdRole) {
		of[holdRole] = -1
	}
	switch {
	case of[pressRole] >= 0 && max(of[releaseRole], of[holdRole]) >= 0 && !f.isMapped(eventRole):
		of[eventRole], of[timeRole] = -1, -1
	case hasEvents:
		of[pressRole], of[releaseRole], of[holdRole] = -1, -1, -1
	case f.isMapped(pressRole) && f.isMapped(releaseRole): // already reported by name
	case of[pressRole] >= 0 && !f.isMapped(eventRole):
		f.lacks("the time of the release (a column release_ms or hold_ms, or add release=COLUMN)")
	default:
		f.lacks("times (columns press_ms and release_ms, or event and timestamp_ms, or add press= and release=, or event= and time=)")
	}
}
