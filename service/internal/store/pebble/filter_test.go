package pebble

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

func TestFilterOfALongSessionRulesOutMostNewKeysAndNoOldOne(t *testing.T) {
	key := func(i int) []byte {
		sum := sha256.Sum256(fmt.Append(nil, i))
		return sum[:16]
	}
	const added, tried = 10_000, 1000
	filter, partial := requestFilter{complete: true}, requestFilter{}
	for i := range added {
		filter.add(key(i))
		partial.add(key(i))
	}
	ruledOut := 0
	for i := range added + tried {
		if partial.rulesOut(key(i)) {
			t.Fatalf("a filter that lacks the session's start rules out key %d", i)
		}
		if filter.rulesOut(key(i)) {
			if ruledOut++; i < added {
				t.Fatalf("key %d was added, and is ruled out", i)
			}
		}
	}
	if ruledOut < tried*2/3 {
		t.Errorf("%d of %d new keys are ruled out", ruledOut, tried)
	}
	size := 0
	for _, stage := range filter.stages {
		size += len(stage)
	}
	if size > 5500 {
		t.Errorf("the filter takes %d bytes", size)
	}
}
