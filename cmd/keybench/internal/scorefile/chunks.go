package scorefile

// chunks is a list that grows without copying, which would double its memory.
type chunks[T any] struct {
	parts  [][]T
	length int
}

func (c *chunks[T]) add(value T) {
	const size = 1 << 15
	if c.length%size == 0 {
		c.parts = append(c.parts, make([]T, 0, size))
	}
	last := &c.parts[len(c.parts)-1]
	*last, c.length = append(*last, value), c.length+1
}
