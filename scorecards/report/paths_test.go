package report

import "testing"

func TestNoFolderIsLeftInACommand(t *testing.T) {
	for word, want := range map[string]string{
		"/home/a,b/typing.csv": "./typing.csv", "--genuine=/home/me/g.txt": "--genuine=./g.txt", "--seed": "--seed", "": "", "a=": "a=",
		`C:\me\mine.py,weights=~/w.npz,C=1|10`:            "./mine.py,weights=./w.npz,C=1|10",
		"/home/me/d,name=x,source=/home/me/s.py,glob=a/b": "./d,name=x,source=./s.py,glob=a/b",
	} {
		if got := portableCommand([]string{word})[1]; got != want {
			t.Errorf("%s gives %s, want %s", word, got, want)
		}
	}
}
