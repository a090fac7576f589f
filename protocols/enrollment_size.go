package protocols

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/plugins/params"
)

// EnrollmentSize is a protocol's name.
const EnrollmentSize = "enrollment-size"

var enrollmentSize = Protocol{
	Name: EnrollmentSize, Version: 1,
	Summary: "error against the number of enrollment attempts",
	Params:  []params.Param{params.String("sizes", "5,10,20,50,100,200", "the enrollment sizes"), impostors},
	Layout: Layout{
		Caption: "the same probes, after enrolling on fewer attempts", Variant: "Attempts", Columns: errorRates,
		Plots: []Plot{{Name: EnrollmentSize, Caption: "EER against the size of the enrollment", XTitle: "Enrollment attempts", YTitle: "EER (%)", Metric: "eer", Logarithmic: true}},
	},
	plan: planEnrollmentSize,
}

func planEnrollmentSize(p *planner, values params.Values) error {
	var sizes []int
	for text := range strings.SplitSeq(values.String("sizes"), ",") {
		size, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || size < 2 {
			return fmt.Errorf("sizes are whole numbers from 2 up, as in sizes=5,10,20, not %q", text)
		}
		sizes = append(sizes, size)
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	for _, k := range p.keyboards {
		median := k.medianEnrollment()
		for i, size := range sizes {
			result := Planned{EnrollKeyboard: k.name, ProbeKeyboard: k.name}
			if float64(size) <= median {
				e := p.enrollment(fmt.Sprintf("%s-size%d", k.tag, size), func(e *Enrollment) { k.enroll(e, size) })
				result = p.onKeyboard(e, k, values)
			} else if i == 0 || p.asked("sizes") {
				result.NotApplicable = fmt.Sprintf("the median enrollment has %g attempts, fewer than %d", median, size)
			} else {
				break // the protocol's own sizes end at the median
			}
			if result.NotApplicable == "" || p.asked("sizes") {
				result.Variant = strconv.Itoa(size)
			}
			p.add(result)
		}
	}
	return nil
}

func (k *keyboard) medianEnrollment() float64 {
	var sizes []int
	for _, h := range k.bySubject {
		sizes = append(sizes, len(h.Attempts))
	}
	return median(sizes)
}
