package keys

import (
	"strconv"
	"strings"
	"sync"
)

// named lists keys with their JavaScript key codes and their spellings, in lower case and without
// underscores, in browsers (key and code), pynput, .NET, X11 and the published datasets.
var named = []struct {
	name      string
	codes     []int
	spellings string
}{
	{Backspace, []int{8}, "bksp back bs bkspace"},
	{"tab", []int{9}, ""},
	{"clear", []int{12}, ""},
	{"enter", []int{10, 13}, "return numpadenter kpenter"},
	{Shift, []int{16}, "shiftl shiftr shiftleft shiftright lshift rshift leftshift rightshift shiftkey lshiftkey rshiftkey"},
	{"ctrl", []int{17}, "control ctrll ctrlr controll controlr controlleft controlright lctrl rctrl leftctrl rightctrl lcontrol rcontrol controlkey lcontrolkey rcontrolkey"}, //nolint:misspell // X11 has Control_L
	{"alt", []int{18}, "altl altr altleft altright lalt ralt leftalt rightalt lmenu rmenu option"},
	{"alt_gr", []int{225}, "altgraph isolevel3shift"},
	{"meta", []int{91, 92, 224}, "metal metar metaleft metaright cmd cmdl cmdr command win lwin rwin leftwindows rightwindows os osleft osright super superl superr"},
	{"menu", []int{93}, "contextmenu apps"},
	{"pause", []int{19}, ""},
	{"caps_lock", []int{20}, "caps capital"},
	{"escape", []int{27}, "esc"},
	{"space", []int{32}, "spacebar"},
	{"page_up", []int{33}, "pgup prior"},
	{"page_down", []int{34}, "pgdn pgdown next"},
	{"end", []int{35}, ""},
	{"home", []int{36}, ""},
	{"left", []int{37}, "arrowleft leftarrow arwleft"},
	{"up", []int{38}, "arrowup uparrow arwup"},
	{"right", []int{39}, "arrowright rightarrow arwright"},
	{"down", []int{40}, "arrowdown downarrow arwdown"},
	{"print_screen", []int{44}, "snapshot prtsc"},
	{"insert", []int{45}, "ins"},
	{"delete", []int{46}, "del"},
	{"numpad_multiply", []int{106}, "multiply kpmultiply"},
	{"numpad_add", []int{107}, "add kpadd"},
	{"numpad_subtract", []int{109}, "subtract kpsubtract"},
	{"numpad_decimal", []int{110}, "decimal decimalpoint kpdecimal"},
	{"numpad_divide", []int{111}, "divide kpdivide"},
	{"num_lock", []int{144}, "numlk"},
	{"scroll_lock", []int{145}, "scroll"},
	{";", []int{59, 186}, "semicolon oem1 oemsemicolon"},
	{"=", []int{61, 187}, "equal equals oemplus"},
	{",", []int{188}, "comma oemcomma"},
	{"-", []int{173, 189}, "minus dash hyphen oemminus"},
	{".", []int{190}, "period dot oemperiod"},
	{"/", []int{191}, "slash forwardslash oem2 oemquestion"},
	{"`", []int{192}, "backquote grave oem3 oemtilde"},
	{"[", []int{219}, "bracketleft openbracket leftbracket oem4 oemopenbrackets"},
	{`\`, []int{220}, "backslash oem5 oempipe"},
	{"]", []int{221}, "bracketright closebracket rightbracket oem6 oemclosebrackets"},
	{"'", []int{222}, "quote apostrophe oem7 oemquotes"},
	{"intl_backslash", []int{226}, "oem102 oembackslash"},
}

// spellings maps a squeezed spelling to the key's name.
var spellings = sync.OnceValue(func() map[string]string {
	names := map[string]string{"\b": Backspace, "\t": "tab", "\n": "enter", "\r": "enter", "\r\n": "enter", "\x1b": "escape", "\x7f": "delete"}
	add := func(name string, spellings ...string) {
		names[squeeze(name)] = name
		for _, spelling := range spellings {
			names[spelling] = name
		}
	}
	for _, key := range named {
		add(key.name, strings.Fields(key.spellings)...)
	}
	for i, word := range strings.Fields("zero one two three four five six seven eight nine") {
		digit := strconv.Itoa(i)
		add(digit, word, "digit"+digit, "d"+digit)
		add("numpad_"+digit, "num"+digit, "kp"+digit)
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		add(string(letter), "key"+string(letter))
	}
	return names
})

var byCode = sync.OnceValue(func() *[256]string {
	var names [256]string
	for code := range names {
		switch {
		case code >= '0' && code <= '9' || code >= 'A' && code <= 'Z':
			names[code] = strings.ToLower(string(rune(code)))
		case code >= 96 && code <= 105:
			names[code] = "numpad_" + strconv.Itoa(code-96)
		case code >= 112 && code <= 135:
			names[code] = "f" + strconv.Itoa(code-111)
		}
	}
	for _, key := range named {
		for _, code := range key.codes {
			names[code] = key.name
		}
	}
	return &names
})

// FromCode names the key with a JavaScript key code, as on a US keyboard. A code that it does not
// know, such as 229, is named "code_229".
func FromCode(code int) string {
	if names := byCode(); code >= 0 && code < len(names) && names[code] != "" {
		return names[code]
	}
	return "code_" + strconv.Itoa(code)
}
