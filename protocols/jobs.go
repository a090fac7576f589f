package protocols

import (
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols/trials"
)

const (
	// blockTemplates is how many neighboring templates share one set of probes. It bounds what a
	// plugin holds at once, at the price of sending a fifth of the probes twice in large folds.
	blockTemplates = 256
	// A fold is cut into about jobsPerFold jobs, but none has fewer templates than the audit needs.
	jobsPerFold     = 16
	minJobTemplates = 2
)

// Job is some templates with all their trials: the unit that is scheduled, stored and resumed.
// How a plan is cut into jobs depends on the data and the protocols alone.
type Job struct {
	// Name is fit for a file name.
	Name       string
	Enrollment *Enrollment
	Templates  []Template
	Background *Background
	Block      *Block
}

// Block is the jobs that share one set of probes.
type Block struct {
	Name string
	jobs []*Job
}

// Probes lists, in order, the usable attempts that the block's jobs try as they were typed.
func (b *Block) Probes(attempts *datasets.Attempts) []int32 {
	ranges := map[[2]int32]bool{}
	for _, job := range b.jobs {
		for _, set := range job.Enrollment.Sets {
			for _, template := range job.Templates {
				for _, stream := range set.Against(template.Subject) {
					ranges[[2]int32{stream.Probe, stream.Probe + stream.Count}] = true
				}
			}
		}
	}
	var probes []int32
	for r := range ranges {
		probes = append(probes, attempts.Usable(r[0], r[1])...)
	}
	slices.Sort(probes)
	return slices.Compact(probes)
}

// Enrollments lists, in order, the attempts that the block's jobs enroll.
func (b *Block) Enrollments() (attempts []int32) {
	for _, job := range b.jobs {
		for _, template := range job.Templates {
			attempts = append(attempts, template.Attempts...)
		}
	}
	slices.Sort(attempts)
	return slices.Compact(attempts)
}

// makeJobs keeps each enrollment's jobs in the order of its templates, since a set's scores are those of its jobs, end to end.
func (p *planner) makeJobs() {
	var backgrounds []*Background
	blocks := map[*Background]*[trials.Folds][]*Block{}
	for _, e := range p.enrollments {
		for fold, background := range e.backgrounds {
			templates := slices.DeleteFunc(slices.Clone(e.Templates), func(t Template) bool { return trials.Fold(t.Subject) != fold })
			if blocks[background] == nil {
				backgrounds, blocks[background] = append(backgrounds, background), &[trials.Folds][]*Block{}
			}
			size := jobSize(len(templates))
			for from := 0; from < len(templates); from += size {
				own, number := &blocks[background][fold], from/blockTemplates
				if background.oneBlock {
					own, number = &blocks[background][0], 0
				}
				if number == len(*own) {
					*own = append(*own, &Block{Name: fmt.Sprintf("%s-block%d", background.Name, number+1)})
				}
				block := (*own)[number]
				block.jobs = append(block.jobs, &Job{
					Name:       fmt.Sprintf("%s-%s%d", e.Name, trials.FoldName(fold), from/size+1),
					Enrollment: e, Templates: templates[from:min(from+size, len(templates))],
					Background: background, Block: block,
				})
			}
		}
	}
	for _, background := range backgrounds {
		for _, block := range slices.Concat(blocks[background][:]...) {
			p.Jobs = append(p.Jobs, block.jobs...)
		}
	}
}

// jobSize is a power of two, so that no job straddles two blocks.
func jobSize(templates int) int {
	size := minJobTemplates
	for size < blockTemplates && size*jobsPerFold < templates {
		size *= 2
	}
	return size
}
