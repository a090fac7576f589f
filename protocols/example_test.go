package protocols_test

import (
	"fmt"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
)

func ExampleChoose() {
	chosen, err := protocols.Choose([]params.Spec{{Name: "aging", Given: map[string]string{"impostors": "20"}}})
	if err != nil {
		panic(err)
	}
	fmt.Println(chosen[0].Name, chosen[0].Version, chosen[0].Custom)
	// Output: aging 1 map[impostors:20]
}
