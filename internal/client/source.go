package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/plugins/wire"
)

// Read has a source's process read the data, and collects it.
func Read(ctx context.Context, source *launch.Process, request *wire.ReadRequest, timeout time.Duration) (*datasets.Builder, error) {
	if source.Description.GetSource() == nil {
		return nil, fmt.Errorf("%s is a method, not a source: give it to --method", source.Description.Name)
	}
	var builder datasets.Builder
	err := source.Call(ctx, "read", timeout, func(ctx context.Context) error {
		stream, err := wire.NewSourceClient(source.Conn).Read(ctx, request)
		if err != nil {
			return err
		}
		for {
			reply, err := stream.Recv()
			if err != nil {
				return err
			}
			if summary := reply.GetSummary(); summary != nil {
				builder.Synthetic, builder.SessionsByTime, builder.SamplesByTime = summary.Synthetic, summary.SessionsByTime, summary.SamplesByTime
				builder.Notes = unpackNotes(summary)
				return nil
			}
			pieces, err := unpackRecordings(reply.GetRecordings())
			if err != nil {
				return source.Fail("read: " + err.Error())
			}
			if err := builder.Add(reply.GetRecordings().GetKeyNames(), pieces); err != nil {
				return err
			}
		}
	})
	return &builder, err
}

func unpackNotes(summary *wire.Summary) (notes []datasets.Note) {
	for _, remark := range summary.Remarks {
		notes = append(notes, datasets.Note{What: remark})
	}
	for _, note := range summary.Notes {
		if note.Count > 0 {
			notes = append(notes, datasets.Note{What: note.What, Count: int(note.Count), Dropped: note.Dropped})
		}
	}
	return notes
}

func unpackRecordings(batch *wire.Recordings) ([]datasets.Recording, error) {
	n := len(batch.GetKeystrokes().GetLengths()) / 4
	if len(batch.GetSubjects()) != n || len(batch.GetKeyboards()) != n || len(batch.GetSessions()) != n || len(batch.GetSamples()) != n {
		return nil, errors.New("not every recording has its four labels")
	}
	pieces := make([]datasets.Recording, n)
	return pieces, batch.GetKeystrokes().Split(func(i int, s wire.Sequence) {
		pieces[i] = datasets.Recording{
			Subject: batch.Subjects[i], Keyboard: batch.Keyboards[i], Session: batch.Sessions[i], Sample: batch.Samples[i],
			Keystrokes: datasets.Keystrokes(s),
		}
	})
}
