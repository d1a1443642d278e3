// Package fast sorts a burrow by branch and bound over its detours.
//
// # The reduction
//
// Everyone at or above a room's lowest stranger must leave it; call them
// leavers. Their steps out, along the hallway and down into their own rooms are
// the same in every plan, so they are added up once. What remains to be priced
// is the detour of each leaver that parks on the way. Three facts shrink the
// choice, and none can lose the optimum:
//
//   - An amphipod that can go home does so at once. The move is free of detour,
//     and only takes it out of the others' way.
//   - Nobody parks on their direct route. They would cut the burrow into two
//     halves that cannot affect each other, so whatever they are waiting for in
//     the far half can as well be done first, after which they walk straight home.
//   - Nobody parks head-on to another, where each has to pass the other.
//
// # The bound
//
// A room opens when its last leaver goes, and every plan opens the rooms in
// some order. The real puzzle is hard because moves from different rooms can
// interleave in any way. The relaxed one (relax.go) forgets that: it picks an
// order, empties one whole room after another, and asks of the parking spots
// only what must be true at the moment when each room opens. Every real plan is
// therefore a relaxed plan that costs no more, which makes the cheapest relaxed
// plan a lower bound, and the lack of any a proof that there is no solution.
// That small search is in turn pruned by the cost of emptying each room as if
// the others were not there (clearing.go).
//
// # The search
//
// A relaxed plan names a spot for each leaver, and usually these can be put in
// an order that is legal (follow.go). If the cheapest can, it is optimal, and
// most burrows end there. Otherwise the search branches on the next parking
// move and relaxes each new position, lowest bound first (search.go), until no
// bound is below the best real plan.
package fast
