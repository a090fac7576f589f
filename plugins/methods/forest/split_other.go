//go:build !amd64

package forest

type vectorScratch struct{}

func newVectorScratch([]feature) vectorScratch { return vectorScratch{} }

func (s *splitter) bestSplit(feature int32, bag []sample, total tally) split {
	return s.bestSplitPortable(feature, bag, total)
}
