package params_test

import (
	"fmt"
	"log"

	"github.com/keybench/keybench/plugins/params"
)

// What a user typed is checked against the declarations, which fill in the rest.
func Example() {
	declared := []params.Param{
		params.Float("nu", 0.5, "the share of outliers").Between(0, 1),
		params.String("kernel", "rbf", "the kernel").OneOf("rbf", "linear"),
	}
	spec, err := params.ParseSpec("oc-svm,nu=0.1")
	if err != nil {
		log.Fatal(err)
	}
	values, err := params.Resolve(declared, spec.Given)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(spec.Name, values.Float("nu"), values.String("kernel"))
	// Output: oc-svm 0.1 rbf
}
