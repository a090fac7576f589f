package table_test

import (
	"fmt"
	"log"

	"github.com/keybench/keybench/datasets/table"
)

// The file has a title, semicolons, a decimal comma and a blank row, and calls its columns "Subject" and "Hold Time".
func Example() {
	rows, err := table.Open("testdata/holds.csv", table.Layout{Missing: table.Require("subject", "hold_time")})
	if err != nil {
		log.Fatal(err)
	}
	defer rows.Close()
	subject, hold := rows.Header().Index("subject"), rows.Header().Index("hold_time")
	for rows.Next() {
		fmt.Println(rows.Label(subject, ""), rows.Float(hold))
	}
	if err := rows.Err(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ann 81.5
	// bo 120
}
