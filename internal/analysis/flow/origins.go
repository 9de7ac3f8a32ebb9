package flow

import "agent-guard/event"

// Effects lists the effects in the set.
func (n *Node) Effects() []*event.Effect {
	var all []*event.Effect
	visited := map[*Node]bool{nil: true}
	for pending := []*Node{n}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if visited[next] {
			continue
		}
		visited[next] = true
		pending = append(pending, next.left, next.right)
		if next.effect != nil {
			all = append(all, next.effect)
		}
	}
	return all
}
