package worker

import (
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
)

// UnmetNeed says why a method does not apply to the attempts, if that shows without asking it.
func UnmetNeed(traits *wire.MethodTraits, attempts *datasets.Attempts) string {
	if text := traits.Text; text != wire.Text_TEXT_ANY && text != wireText(attempts) {
		return "it is not made for " + attempts.Text + " text"
	}
	for _, channel := range traits.Channels {
		if !slices.Contains(attempts.Shown.Channels, channel) {
			return "it needs the channel " + channel
		}
	}
	return ""
}

func wireText(attempts *datasets.Attempts) wire.Text {
	if attempts.Text == datasets.Fixed {
		return wire.Text_TEXT_FIXED
	}
	return wire.Text_TEXT_FREE
}

// Setup is what a method is told before it sees any typing.
func Setup(attempts *datasets.Attempts, values params.Values, seed uint64) *wire.Setup {
	return &wire.Setup{
		Parameters: values.Texts(), Seed: seed, Text: wireText(attempts),
		FeatureNames: attempts.Features.Names, KeyNames: attempts.Shown.KeyNames, Channels: attempts.Shown.Channels,
	}
}

// NewPacker packs a dataset's attempts for a method.
func NewPacker(attempts *datasets.Attempts, traits *wire.MethodTraits) *client.Packer {
	return &client.Packer{
		Features: &attempts.Features, FeaturesOnly: traits.FeaturesOnly, Keys: attempts.Shown.Keys,
		Channels: slices.Concat(attempts.Channels, attempts.PartialChannels),
	}
}
