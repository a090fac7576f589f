package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/plugins/wire"
)

// ReadTimes returns the times of what a source reads, in press order and with none of a dataset's checks.
// With an error it returns what came before.
func ReadTimes(ctx context.Context, source *launch.Process, request *wire.ReadRequest, timeout time.Duration) ([]datasets.Recording, error) {
	var recordings []datasets.Recording
	numbers := map[[4]string]int{}
	err := source.Call(ctx, "read", timeout, func(ctx context.Context) error {
		stream, err := wire.NewSourceClient(source.Conn).Read(ctx, request)
		for err == nil {
			var reply *wire.ReadReply
			if reply, err = stream.Recv(); err != nil || reply.GetSummary() != nil {
				break
			}
			var pieces []datasets.Recording
			pieces, err = unpackRecordings(reply.GetRecordings())
			for _, piece := range pieces {
				labels := [4]string{piece.Subject, piece.Keyboard, piece.Session, piece.Sample}
				if _, known := numbers[labels]; !known {
					numbers[labels], recordings = len(recordings), append(recordings, datasets.Recording{})
				}
				r := &recordings[numbers[labels]]
				r.Keys, r.Press, r.Release = append(r.Keys, piece.Keys...), append(r.Press, piece.Press...), append(r.Release, piece.Release...)
			}
		}
		return err
	})
	for i, r := range recordings {
		order := make([]int, r.Len())
		for j := range order {
			order[j] = j
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.Press[a], r.Press[b]) })
		recordings[i].Keystrokes = r.Pick(order)
	}
	return recordings, err
}
