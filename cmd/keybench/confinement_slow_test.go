//go:build linux && slow

package main

import (
	"fmt"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/plugins/python"
)

func TestScikitLearnsJobsRunConfined(t *testing.T) {
	eachConfinement(t, func(d *driver) { d.start(parallelRun, words("./parallel.py,library=sklearn")).exits(0) })
}

func TestADataLoadersWorkersRunConfined(t *testing.T) {
	t.Parallel()
	for mechanism, use := range map[string]func(*driver){"bubblewrap": (*driver).needSandbox, "Landlock": (*driver).useLandlock} {
		t.Run(mechanism, func(t *testing.T) {
			t.Parallel()
			d := newDriver(t)
			use(d)
			d.env = append(d.env, python.Variable+"="+pythontest.Torch(t))
			d.start(parallelRun, words("./parallel.py,library=torch")).exits(0)
		})
	}
}

func TestARefusalComesWithAdviceAsTheLastLine(t *testing.T) {
	eachConfinement(t, func(d *driver) {
		port := d.listen("tcp", "127.0.0.1:0")
		for code, advice := range map[string]string{
			fmt.Sprintf("open(%q)", d.write("weights", "")): "add it to `assets`, or for something like a model cache pass --allow-read",
			"open(__file__, 'a')":                           "a plugin writes only to its working folder",
			"import urllib.request; urllib.request.urlopen('http://127.0.0.1:" + port + "')": "a plugin has no network",
		} {
			d.write("mine.py", code)
			d.start(fourTypists, words("--method ./mine.py")).exits(4).endsWith(advice)
		}
	})
}
