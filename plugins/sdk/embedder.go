package sdk

import (
	"fmt"
	"hash/maphash"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/keybench/keybench/plugins/wire"
)

// embedBatch is the most attempts in one call of an Embedder's function.
const embedBatch = 256

// Embedder does the work on an attempt that no template has a part in, such as running a network, once in a
// process: a probe meets dozens of templates. It knows attempts by their whole content, so it cannot change a score.
type Embedder[E any] struct {
	embed func([]Attempt) ([]E, error)
	limit int

	places  map[digest]int
	digests []digest
	kept    []E
	// eviction is random: probes come round in cycles, in which the oldest is the next one needed.
	eviction *rand.Rand
	content  []byte
}

// NewEmbedder keeps up to limit embeddings; 100,000 is enough for nearly all data. The function gets up to 256
// attempts, which it must not keep, and returns an embedding for each. That must depend on its own attempt and
// the background alone, so make the Embedder anew after any change to what the function reads.
func NewEmbedder[E any](limit int, embed func([]Attempt) ([]E, error)) *Embedder[E] {
	return &Embedder[E]{embed: embed, limit: max(1, limit), places: map[digest]int{}, eviction: newRand(0)}
}

// Embed returns an embedding for each attempt, for use in Enroll and Score. Do not write to what they point to.
func (e *Embedder[E]) Embed(attempts []Attempt) ([]E, error) {
	embeddings := make([]E, len(attempts))
	var fresh []Attempt
	var digests []digest
	wanted := map[digest][]int{}
	for i := range attempts {
		d := e.digestOf(&attempts[i])
		if place, known := e.places[d]; known {
			embeddings[i] = e.kept[place]
		} else if wanted[d] = append(wanted[d], i); len(wanted[d]) == 1 {
			fresh, digests = append(fresh, attempts[i]), append(digests, d)
			fresh[len(fresh)-1].seed = 0 // so that Rand does not depend on the template
		}
	}
	for batch := range slices.Chunk(fresh, embedBatch) {
		made, err := e.embed(batch)
		if err != nil {
			return nil, err
		} else if len(made) != len(batch) {
			return nil, fmt.Errorf("got %d embeddings for %d attempts", len(made), len(batch))
		}
		for j, embedding := range made {
			e.keep(digests[j], embedding)
			for _, i := range wanted[digests[j]] {
				embeddings[i] = embedding
			}
		}
		digests = digests[len(batch):]
	}
	return embeddings, nil
}

// Template returns one that scores each attempt by its embedding.
func (e *Embedder[E]) Template(score func(E) float64) Template { return embeddedTemplate[E]{e, score} }

type embeddedTemplate[E any] struct {
	embedder *Embedder[E]
	score    func(E) float64
}

func (t embeddedTemplate[E]) Score(attempts []Attempt) ([]float64, error) {
	scores := make([]float64, 0, len(attempts))
	// A call may bring more attempts than the limit lets be embedded at one time.
	for some := range slices.Chunk(attempts, 4*embedBatch) {
		embeddings, err := t.embedder.Embed(some)
		if err != nil {
			return nil, err
		}
		for _, embedding := range embeddings {
			scores = append(scores, t.score(embedding))
		}
	}
	return scores, nil
}

func (e *Embedder[E]) keep(d digest, embedding E) {
	if len(e.kept) < e.limit {
		e.places[d], e.digests, e.kept = len(e.kept), append(e.digests, d), append(e.kept, embedding)
		return
	}
	place := e.eviction.IntN(e.limit)
	delete(e.places, e.digests[place])
	e.places[d], e.digests[place], e.kept[place] = place, d, embedding
}

// digest stands for an attempt's content. At 128 bits, no two of a run's attempts share one.
type digest [2]uint64

var digestSeeds = [len(digest{})]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func (e *Embedder[E]) digestOf(a *Attempt) digest {
	content := wire.Append(wire.Append(e.content[:0], []int64{int64(len(a.Keys))}), a.Features)
	content = wire.Append(wire.Append(wire.Append(content, a.Keys), a.Press), a.Release)
	if len(a.Channels) > 0 {
		for _, name := range slices.Sorted(maps.Keys(a.Channels)) {
			content = wire.Append(append(content, name...), a.Channels[name])
		}
	}
	e.content = content
	return digest{maphash.Bytes(digestSeeds[0], content), maphash.Bytes(digestSeeds[1], content)}
}
