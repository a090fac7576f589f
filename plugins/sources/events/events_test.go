package events_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keybench/keybench/plugins/sources/events"
	"github.com/keybench/keybench/plugins/sources/internal/sourcetest"
)

func read(t *testing.T, content, parameters string) *sourcetest.Result {
	t.Helper()
	return sourcetest.MustRead(t, events.Source(), sourcetest.Folder(t, "log.txt", content), parameters)
}

func check[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

var layouts = []struct{ name, content, parameters string }{
	{"plain", "subject,key,press_ms,release_ms\nann,a,1000,1080.5\nann,BKSP,1200,1290\n", ""},
	{"seconds", "Participant ID;Key;Press time (s);Release time (s)\nann;A;1;1,0805\nann;Backspace;1,2;1,29\n", ""},
	{"camel case", "userId,keyName,keyDownNs,keyUpNs\nann,a,1000000000,1080500000\nann,Back,1200000000,1290000000\n", ""},
	{"hold", "user,key,time in ms,duration_us\nann,a,1000,80500\nann,back_space,1200,90000\n", ""},
	{"unit for one column", "user,key,timestamp,hold_ms\nann,a,1,80.5\nann,bksp,1.2,90\n", "unit=s"},
	{"rows with lists", `{"user": "ann", "keys": [{"key": "a", "press_ms": 1000, "hold_ms": 80.5, "touches": [{"n": 1}, {"n": 2}]},
		{"key": "bksp", "press_ms": 1200, "hold_ms": 90}]}`, ""},
	{"start and end", "user,key,start_ms,end_ms\nann,a,1000,1080.5\nann,bksp,1200,1290\n", ""},
	{"no release", "user,key,press_ms,release_ms\nann,a,1000,1080.5\nann,x,1100,\nann,bksp,1200,1290\nann,y,1300,NaN\n", ""},
	{"totals", "user,key,press_ms,release_ms\nann,a,1000,1080.5\nann,bksp,1200,1290\nann Total,,2200,2370.5\nMedian:,,1100,1185\n", ""},
	{"key codes", "user,keycode,down,up\nann,65,1000,1080.5\nann,8,1200,1290\n", "unit=ms"},
	{"codes as keys", "user,key,press_ms,release_ms\nann,65,1000,1080.5\nann,8,1200,1290\n", ""},
	{"mapped", "who,what,t0,t1\nann,a,1000,1080.5\nann,bksp,1200,1290\n", "subject=who,key=what,press=t0,release=t1,unit=ms"},
	{"filtered", "user,task,key,press_ms,release_ms\nann,1,a,1000,1080.5\nann,2,z,1,2\nann,1,bksp,1200,1290\n", "only=task:1"},
	{"browser", "user,type,code,timestamp_ms\nann,keydown,KeyA,1000\nann,keypress,KeyA,1001\nann,keyup,KeyA,1080.5\nann,keydown,Backspace,1200\nann,keyup,Backspace,1290\n", ""},
	{"X11", "user event keysym time_ms\nann KeyPress a 1000\nann KeyRelease a 1080.5\nann KeyPress BackSpace 1200\nann KeyRelease BackSpace 1290\n", ""},
	{"newest first", "user,event,key,time_s\nann,RELEASE,Key.backspace,1.29\nann,PRESS,Key.backspace,1.2\nann,RELEASE,'a',1.0805\nann,PRESS,'a',1\n", ""},
	{"BB-MAS", "user,EID,key,direction,time\nann,0,a,0,1970-01-01 00:00:01.000\nann,1,a,1,1970-01-01 00:00:01.0805\nann,2,BACKSPACE,0,1970-01-01T01:00:01.2+01:00\nann,3,BACKSPACE,1,1970-01-01T00:00:01.29Z\n", ""},
	{"day first", "user,key,press,release\nann,a,01/01/1970 00:00:01,01/01/1970 00:00:01.0805\nann,bksp,1/1/1970 12:00:01.2 AM,1/1/1970 12:00:01.29 AM\n", "dates=dmy"},
	{"one is down", "user,key,state,time_ms\nann,a,1,1000\nann,a,0,1080.5\nann,bksp,1,1200\nann,bksp,0,1290\n", "down=1"},
	{"headerless", "ann A KeyDown 1000\nann A KeyUp 1080.5\nann Back KeyDown 1200\nann Back KeyUp 1290\n", "columns=subject+key+event+time,unit=ms"},
	{"Python's logging", "1970-01-01 00:00:01,000 - ann press 'a'\n1970-01-01 00:00:01,0805 - ann release 'a'\n" +
		"1970-01-01 00:00:01,200 - ann press Key.backspace\n1970-01-01 00:00:01,290 - ann release Key.backspace\n", "columns=date+time+dash+user+event+key"},
	{"nested JSON", `{"keys": [{"key": "a", "press_ms": 1000, "release_ms": 1080.5}, {"key": "\b", "press_ms": "1200", "release_ms": 1290}], "meta": {"user": "ann"}}`, ""},
	{"JSON by subject", `{"ann": [{"key": "a", "press_ms": 1000, "hold_ms": 80.5}, {"key": "Backspace", "press_ms": 1200, "hold_ms": 90}]}`, "subject=@list"},
}

func TestLayouts(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) {
			check(t, read(t, c.content, c.parameters).String(), "ann|||: a 1000-1080.5, backspace 1200-1290")
		})
	}
}

func TestPairing(t *testing.T) {
	const renamed = "keys released under another name, as after Shift"
	for _, c := range []struct {
		name, events, want string
		counts             map[string]int
	}{
		{"overlap", "+a 0 +b 50 -b 90 -a 100", "a 0-100, b 50-90", nil},
		{"tie keeps the order of the downs", "+b 0 +a 0 -a 50 -b 60", "b 0-60, a 0-50", nil},
		{"auto-repeat", "+a 0 +a 500 +a 530 -a 550", "a 0-550", map[string]int{"auto-repeat events": 2}},
		{"orphans", "-Key.enter 0 +a 10 -a 90 +b 100", "a 10-90", map[string]int{"up events with no down": 1, "down events with no up": 1}},
		{"lost up", "+a 0 +a 5000 -a 5080", "a 5000-5080", map[string]int{"down events with no up": 1}},
		{"lost up in fast typing", "+a 0 +b 99 -b 150 +c 200 -c 250 +a 300 -a 380", "b 99-150, c 200-250, a 300-380", map[string]int{"down events with no up": 1}},
		{"Shift and a letter", "+Key.shift 0 +'T' 50 -Key.shift 90 -'t' 120", "shift 0-90, t 50-120", map[string]int{renamed: 1}},
		{"Shift and a digit", "+Shift 0 +! 50 -Shift 90 -1 120", "shift 0-90, ! 50-120", map[string]int{renamed: 1}},
		{"Shift on a German keyboard", "+Shift 0 +/ 50 -Shift 90 -7 120", "shift 0-90, / 50-120", map[string]int{renamed: 1}},
		{"both Shift keys", "+Key.shift 0 +Key.shift_r 50 -Key.shift_r 90 -Key.shift 120", "shift 0-120, shift 50-90", nil},
		{"undoubled quotes", `+""" 0 -""" 50 +"\"" 60 -"\"" 70 +"""" 80 -"""" 90`, `" 0-50, " 60-70, " 80-90`, nil},
		{"unescaped characters", `+" 0 -" 50 +, 60 -, 70 +',' 80 -',' 90 +'=' 100 -'=' 110`, `" 0-50, , 60-70, , 80-90, = 100-110`, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			content := "user,event,key,time_ms\n"
			for words := strings.Fields(c.events); len(words) > 0; words = words[2:] {
				content += fmt.Sprintf("ann,%s,%s,%s\n", map[byte]string{'+': "down", '-': "up"}[words[0][0]], words[0][1:], words[1])
			}
			got := read(t, content, "")
			check(t, got.String(), "ann|||: "+c.want)
			check(t, got.Counts, c.counts)
		})
	}
}

func TestCodeIdentifiesARenamedKey(t *testing.T) {
	got := read(t, "user,type,key,code,time_ms\nann,keydown,Dead,Equal,0\nann,keyup,é,Equal,80\n", "")
	check(t, got.String(), "ann|||: dead 0-80")
}

func TestLongLogIsPairedAcrossPieces(t *testing.T) {
	const pairs = 1<<18 + 10
	var content strings.Builder
	content.WriteString("user,event,key,time_ms\nann,up,z,0\n")
	for i := range pairs {
		fmt.Fprintf(&content, "ann,d,a,%[1]d00\nann,d,b,%[1]d00\nann,u,b,%[1]d50\nann,u,a,%[1]d60\n", i)
	}
	strokes := read(t, content.String(), "").Recordings["ann|||"].Keystrokes
	check(t, len(strokes), 2*pairs)
	for i, k := range strokes {
		if k.Key != "ab"[i%2:i%2+1] || k.Press != int64(i/2)*100_000 {
			t.Fatalf("keystroke %d is %v", i, k)
		}
	}
}

func TestExportReadsBack(t *testing.T) {
	got := read(t, "subject,keyboard,session,sample,key,press_ms,release_ms,pressure\n"+
		"'=a,'-k,007,''x,'',0.000,1.000,0.5\n'=a,'-k,007,''x,'=,2.000,3.000,\n'=a,'-k,007,''x,65,4.000,5.000,1\n", "order=time,synthetic=true")
	check(t, got.String(), "=a|-k|007|'x: ' 0-1, = 2-3, 65 4-5")
	check(t, got.Recordings["=a|-k|007|'x"].Channels["pressure"], []float64{0.5, math.NaN(), 1})
	check(t, got.SessionsByTime && got.SamplesByTime && got.Synthetic, true)
}

func TestWhatOnlyResemblesAFlawIsRead(t *testing.T) {
	masked := "user,event,key,time_ms\nu,up,*,0\n"
	for i := 1; i <= 8; i++ {
		masked += fmt.Sprintf("u,down,*,%d00\nu,up,*,%[1]d80\n", i)
	}
	check(t, read(t, masked, "").Counts, map[string]int{"up events with no down": 1})
	check(t, len(read(t, "user,session,keyboard,key,press_ms,hold_ms\nu,1,,a,0,80\nu,2,usb,a,900,80\n", "").Recordings), 2)
}

func TestRowOfTotalsIsNoSubject(t *testing.T) {
	got := read(t, "user,key,press_ms,hold_ms\nSum,a,0,80\nTotal,,0,80\n", "")
	check(t, got.String(), "Sum|||: a 0-80")
	check(t, got.Counts, map[string]int{"rows of totals or averages": 1})
}

func TestBackspaceCodeInTheFirstRow(t *testing.T) {
	const header = "user,key,press_ms,release_ms\n"
	check(t, read(t, header+"u,8,0,1\nu,65,2,3\n", "").String(), "u|||: backspace 0-1, a 2-3")
	check(t, read(t, header+"u,8,0,1\nu,5,2,3\n", "").String(), "u|||: 8 0-1, 5 2-3")
}

func TestLabelsInPaths(t *testing.T) {
	const log = "A KeyDown 63578872784000\r\nA KeyUp 63578872784090\r\n"
	folder := sourcetest.Folder(t, "s0/001001.txt", log, "s1/001121.txt", log, "s1/001120.txt", log, "README.txt", "Hello")
	got := sourcetest.MustRead(t, events.Source(), folder, "names={subject:3}{session:1}{keyboard:1}1.txt,columns=key+event+time,unit=ms")
	check(t, got.String(), "001|0|0|: a 63578872784000-63578872784090\n001|2|1|: a 63578872784000-63578872784090")
	check(t, got.Counts, map[string]int{"files left out": 1})
}

func TestFilesOfOneRecording(t *testing.T) {
	const header = "key,press_ms,release_ms\n"
	folder := sourcetest.Folder(t, "ann/1.csv", header+"a,0,80\nb,900,980\n", "ann/2.csv", header+"c,500,590\n", "bob/1.csv", header+"a,0,1\n", "bob/2.csv", header+"b,5,6\n")
	sourcetest.MustRefuse(t, events.Source(), folder, "", "names=PATTERN")
	sourcetest.MustRefuse(t, events.Source(), sourcetest.Folder(t, "a.txt", "secret", "b.csv", header), "", "leaves other files out")
	sourcetest.MustRefuse(t, events.Source(), folder, "names={subject}/*", "at the same times")
	sourcetest.MustRefuse(t, events.Source(), folder, "names={subjet}/*", `did you mean "subject"`)
	sourcetest.MustRefuse(t, events.Source(), folder, "names={subject}.json", "fits none of the 4")
	check(t, len(sourcetest.MustRead(t, events.Source(), folder, "names={subject}/{session}.csv").Recordings), 4)
	got := sourcetest.MustRead(t, events.Source(), filepath.Join(folder, "bob"), "names={subject}/*")
	check(t, got.Counts, map[string]int{"recordings that go on in another file": 1})
}

func TestRefusals(t *testing.T) {
	const strokes, downUp = "user,key,press_ms,release_ms\n", "user,event,key,time_ms\n"
	var manyKeys strings.Builder
	for i := range 1<<16 + 1 {
		fmt.Fprintf(&manyKeys, "u,k%d,0,1\n", i)
	}
	for _, c := range []struct{ name, content, parameters, want string }{
		{"empty", "", "", "log.txt: the file is empty"},
		{"header alone", strokes, "", "no rows below the header"},
		{"foreign", "secret,words\n1,2\n", "", "log.txt:1: the header lacks a subject"},
		{"no release", "Title\nuser,key,press_ms\nu,a,1\n", "", "log.txt:2: the header lacks the time of the release"},
		{"no such column", strokes + "u,a,1,2\n", "session=day", `lacks the column "day"`},
		{"two subjects", "user,subject,key,press_ms,release_ms\n", "", "subject=user, subject=subject or subject=user+subject"},
		{"objects by phrase", `{"secret": {"user": "u", "keys": [{"key": "a", "press_ms": 0, "hold_ms": 80}]}, "other": {"user": "u"}}`, "", "put them in a list"},
		{"column twice", "user,key,press_ms,press_ms,release_ms\n", "", `two columns are named "press_ms"`},
		{"not a number", strokes + "u,a,1,2\nu,a,secret,2\n", "", `log.txt:3: column "press_ms" is not a number`},
		{"no subject", strokes + ",a,1,2\n", "", `log.txt:2: column "user" is empty`},
		{"session given once", "session," + strokes + "1,u,a,1,2\n,u,b,3,4\n", "", `log.txt:3: column "session" is empty in some`},
		{"sample given once", "session,sample," + strokes + "1,1,u,a,1,2\n1,,u,b,3,4\n", "", `log.txt:3: column "sample" is empty in some`},
		{"no releases", strokes + "u,a,1,2\nu,b,3,\nu,c,4,NA\n", "", `most rows have nothing in the column "release_ms"`},
		{"swapped events", downUp + "v,down,a,0\nv,up,a,9\nu,up,a,1\nu,down,a,2\nu,up,b,3\nu,down,b,4\nu,up,a,5\nu,down,a,6\nu,up,c,7\nu,down,c,8\n", "", "log.txt:4: in the recording that starts here"},
		{"no unit", "user,key,press,release\nu,a,1.5,1.595\n", "", "unit=s   gives a median hold of 95 ms\n  unit=ms  gives a median hold of 0.095 ms"},
		{"no unit for events", "user,key,event,timestamps\nu,a,down,1700000000000000000\nu,a,up,1700000000080000000\n", "", "unit=ns  gives a median hold of 80 ms"},
		{"unknown unit", strokes + "u,a,1,2\n", "unit=msec", `did you mean "ms"`},
		{"day or month", downUp + "u,down,a,01/02/2024 10:00:00.1\n", "", "one way only"},
		{"0 or 1", downUp + "u,0,a,1\n", "", "add down=0 or down=1"},
		{"unknown events", downUp + "u,secret,a,1\n", "", "add down=VALUE"},
		{"downs alone", downUp + "u,up," + strings.Join(strings.Split("abcdefghijklmnopqrst", ""), ",1\nu,up,") + ",1\n", "", "20 events have no partner"},
		{"cut in a row", strokes + "u,a,1000,1080\nu,a,12", "", "log.txt:3: the file is cut short"},
		{"no date", downUp + "u,down,a,10:00:00.100\n", "", "a time with no date"},
		{"clock starts again", strokes + "u,a,0,80\nu,b,2000,2080\nu,a,0,85\nu,b,2005,2090\n", "", "log.txt:4: the time goes back"},
		{"long key", strokes + "u," + strings.Repeat("secret", 11) + ",1,2\n", "", "limit of 64 bytes"},
		{"many keys", strokes + manyKeys.String(), "", "limit of 65536 different keys"},
		{"Latin-1", strokes + "J\xf6rg,a,1,2\n", "", "save the file as UTF-8"},
	} {
		t.Run(c.name, func(t *testing.T) {
			sourcetest.MustRefuse(t, events.Source(), sourcetest.Folder(t, "log.txt", c.content), c.parameters, c.want)
		})
	}
}

func TestFinalLineEndChangesNothing(t *testing.T) {
	const content = "user,key,press_ms,release_ms\nu,a,1000,1080\nu,b,1200,1295"
	check(t, read(t, content, "").String(), read(t, content+"\n", "").String())
}

func TestDateCellsAreReadToTheMillisecond(t *testing.T) {
	got := read(t, "user,key,press,release\nann,a,45244.9259259259,45244.9259268519\n", "unit=days")
	check(t, got.String(), "ann|||: a 3909161600000-3909161600080")
}

func FuzzRead(f *testing.F) {
	var seeds []string
	for _, c := range layouts {
		seeds = append(seeds, c.content)
	}
	sourcetest.Fuzz(f, events.Source(), "", seeds...)
}
