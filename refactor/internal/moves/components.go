package moves

// components yields the strongly connected components of a graph, each after
// all those that it has edges to (Tarjan's algorithm).
func components(edges [][]int, yield func(members []int)) {
	done := len(edges) + 1
	low := make([]int, len(edges)) // 0 until seen, then the lowest stack height reached
	var stack []int
	var visit func(int)
	visit = func(v int) {
		stack = append(stack, v)
		height := len(stack)
		low[v] = height
		for _, w := range edges[v] {
			if low[w] == 0 {
				visit(w)
			}
			low[v] = min(low[v], low[w])
		}
		if low[v] < height {
			return
		}
		members := stack[height-1:]
		for _, w := range members {
			low[w] = done
		}
		yield(members)
		stack = stack[:height-1]
	}
	for v := range edges {
		if low[v] == 0 {
			visit(v)
		}
	}
}
