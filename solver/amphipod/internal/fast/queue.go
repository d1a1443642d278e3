package fast

// queue is a binary heap of nodes, with the lowest total first and the newest
// among equals. An entry is the total above the complement of the node's index.
type queue []uint64

func (q *queue) push(total, node int32) {
	entry := uint64(total)<<32 | uint64(^uint32(node))
	heap := append(*q, entry)
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2] > entry; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = entry
	*q = heap
}

func (q *queue) pop() (total, node int32) {
	heap := *q
	top, last := heap[0], heap[len(heap)-1]
	*q = heap[:len(heap)-1]
	i := 0
	for child := 1; child < len(heap)-1; child = 2*i + 1 {
		if heap[child+1] < heap[child] {
			child++
		}
		if last <= heap[child] {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = last
	return int32(top >> 32), int32(^uint32(top))
}

// least is the lowest total in a queue that is not empty.
func (q *queue) least() int32 { return int32((*q)[0] >> 32) }
