package ordered

import "fmt"

func ExampleGroups() {
	var g Groups[string, int]
	g.Add("b", 1)
	g.Add("c")
	g.Add("a", 2)
	g.Add("b", 3)
	g.Add("c")
	fmt.Println(g.Keys, g.Values["b"], g.Values["c"])
	// Output: [b c a] [1 3] []
}

func ExampleGroupBy() {
	fmt.Println(GroupBy([]int{3, 2, 1, 4}, func(n int) int { return n % 2 }))
	// Output: [[3 1] [2 4]]
}
