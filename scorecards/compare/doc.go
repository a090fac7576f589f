// Package compare ranks the methods of finished runs, and says which of them the data can tell apart.
package compare
