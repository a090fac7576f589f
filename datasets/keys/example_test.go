package keys_test

import (
	"fmt"

	"github.com/keybench/keybench/datasets/keys"
)

// Three loggers have three names for one key.
func Example() {
	fmt.Println(keys.Name("BKSP"), keys.Name("Key.backspace"), keys.FromCode(8))
	// Output: backspace backspace backspace
}
