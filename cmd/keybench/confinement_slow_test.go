//go:build linux && slow

package main

import (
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
