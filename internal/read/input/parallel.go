package input

import (
	"iter"
	"sync"
)

// A slot holds one chunk, and what is made of it.
type slot[T any] struct {
	value  T
	buffer []byte
	err    error
	done   sync.WaitGroup
}

// Parse runs parse on the chunks of t, on up to threads goroutines, and yields the results
// in order. Each is valid until the next is asked for, and is then given to parse again.
// The first error ends the sequence, and no goroutine outlives it.
func Parse[T any](t *Text, threads int, parse func(*T, Chunk) error) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		slots := make([]slot[T], 2*threads)
		running := make(chan struct{}, threads)
		defer func() {
			for i := range slots {
				slots[i].done.Wait()
			}
		}()
		more := true
		for started, yielded := 0, 0; more || yielded < started; yielded++ {
			for ; more && started < yielded+len(slots); started++ {
				slot := &slots[started%len(slots)]
				var chunk Chunk
				chunk, slot.err = t.Next(slot.buffer)
				slot.buffer = chunk.Text
				if more = slot.err == nil && !chunk.Last; slot.err != nil {
					continue
				}
				slot.done.Go(func() {
					running <- struct{}{}
					if slot.err = t.check(chunk); slot.err == nil {
						slot.err = parse(&slot.value, chunk)
					}
					<-running
				})
			}
			slot := &slots[yielded%len(slots)]
			slot.done.Wait()
			if !yield(&slot.value, slot.err) || slot.err != nil {
				return
			}
		}
	}
}
