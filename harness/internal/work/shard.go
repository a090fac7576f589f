package work

import (
	"fmt"
	"strconv"
	"strings"
)

// Shard is number Index, from 1, of Count shares of a run's tasks. The zero value is the whole run.
type Shard struct{ Index, Count int }

const maxShards = 100_000

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	indexText, countText, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > maxShards {
		return Shard{}, fmt.Errorf("--shard %q: write I/N, with I from 1 to N and N at most %d", text, maxShards)
	}
	return Shard{index, count}, nil
}

// Has reports whether the task is in this share. Each shard gets a stretch of every method's
// tasks, so that it meets few backgrounds and about the same work as the others.
func (s Shard) Has(t Task) bool {
	return s.Count == 0 || t.ShardOf(s.Count) == s.Index
}

// ShardOf says which of count shards has the task.
func (t Task) ShardOf(count int) int { return (t.place*count/t.places+t.method)%count + 1 }

// Numbered makes a task of other work, which the shards take in turn by its number.
func Numbered(number int) Task { return Task{Name: strconv.Itoa(number), method: number, places: 1} }
