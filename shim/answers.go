package shim

import (
	"sync"

	"runshim/internal/upstream"
)

// newAnswers holds those of upstream's answers that go to the cache when the process ends.
type newAnswers struct {
	mu      sync.Mutex
	answers []upstream.Answer
}

func (n *newAnswers) add(answer upstream.Answer) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.answers = append(n.answers, answer)
}

func (n *newAnswers) discard() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.answers = nil
}

func (n *newAnswers) storeIn(cache *upstream.Cache) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.answers) == 0 {
		return nil
	}
	return cache.StoreGiven(n.answers)
}
