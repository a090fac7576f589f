package check

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/scorecards"
)

// The generated typists are few, so that checks take seconds, and differ so much that any working method tells them apart.
const (
	typists         = 8
	sessions        = 2
	samples         = 20
	freeTextLength  = 50
	noise           = 0.08
	habitSpread     = 0.35
	microsPerMillis = 1000
)

// password has as many keys as the CMU benchmark's, for methods with a fixed input size.
const password = "correct.key"

var words = strings.Fields("the and that with have this from they will would there their what about which when")

// generate makes fixed or free text with these channels.
func generate(text string, channels []string) (*harness.Data, error) {
	keyNames := strings.Split("abcdefghijklmnopqrstuvwxyz. ", "")
	rng := rand.New(rand.NewPCG(1, 2))
	var recordings []datasets.Recording
	for typist := range typists {
		// A habit for each key's hold, its flight and each channel.
		habits := make([]float64, len(keyNames)*(2+len(channels)))
		pace := math.Exp(habitSpread * (float64(typist) - typists/2) / 2)
		for i := range habits {
			habits[i] = pace * math.Exp(habitSpread*rng.NormFloat64())
		}
		for n := range sessions * samples {
			draw := func(kind, key int) float64 {
				return habits[kind*len(keyNames)+key] * math.Exp(noise*rng.NormFloat64())
			}
			k, now := datasets.Keystrokes{Channels: map[string][]float64{}}, int64(0)
			for _, character := range sentence(text, rng) {
				key := slices.Index(keyNames, string(character))
				release := now + int64(90*microsPerMillis*draw(0, key))
				k.Keys, k.Press, k.Release = append(k.Keys, uint16(key)), append(k.Press, now), append(k.Release, release)
				now = release + int64(120*microsPerMillis*draw(1, key))
				for i, name := range channels {
					k.Channels[name] = append(k.Channels[name], draw(2+i, key)/2)
				}
			}
			recordings = append(recordings, datasets.Recording{
				Subject: fmt.Sprint(typist), Session: fmt.Sprint(n / samples), Sample: fmt.Sprint(n), Keystrokes: k,
			})
		}
	}
	builder := datasets.Builder{Synthetic: true}
	if err := builder.Add(keyNames, recordings); err != nil {
		return nil, flaw{"it needs an " + err.Error(), "correct the channels in its needs"}
	}
	dataset, err := builder.Build(0)
	return &harness.Data{Dataset: dataset, Source: scorecards.Plugin{Name: "check"}}, err
}

func sentence(text string, rng *rand.Rand) string {
	if text == datasets.Fixed {
		return password
	}
	var typed string
	for len(typed) < freeTextLength {
		typed += words[rng.IntN(len(words))] + " "
	}
	return typed[:freeTextLength]
}
