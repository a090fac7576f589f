// Package ordered groups values by key, and keeps the keys in the order of their first use.
package ordered

// Groups has values by key. The zero value is empty.
type Groups[K comparable, V any] struct {
	Keys   []K
	Values map[K][]V
}

// Add appends values to their key's. With none, it only lists the key.
func (g *Groups[K, V]) Add(key K, values ...V) {
	if g.Values == nil {
		g.Values = map[K][]V{}
	}
	if _, listed := g.Values[key]; !listed {
		g.Keys = append(g.Keys, key)
	}
	g.Values[key] = append(g.Values[key], values...)
}

// GroupBy keeps the order of the values, among the groups and within each.
func GroupBy[K comparable, V any](values []V, key func(V) K) (groups [][]V) {
	var g Groups[K, V]
	for _, value := range values {
		g.Add(key(value), value)
	}
	for _, key := range g.Keys {
		groups = append(groups, g.Values[key])
	}
	return groups
}
