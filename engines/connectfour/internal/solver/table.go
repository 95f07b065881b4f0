package solver

import (
	"context"
	"math/bits"
	"sync"
	"sync/atomic"
)

// The transposition tables of a process take 120 MiB at most, and each is allocated when
// it is first needed.
const (
	sharedTableBytes  = 64 << 20
	privateTableBytes = 8 << 20
	privateTables     = 7
)

// sharedTable serves every analysis at once, so that each gains from the last.
var sharedTable = sync.OnceValue(func() *table { return newTable(sharedTableBytes) })

// spareTables serves searches whose course must not depend on any other.
var spareTables = tablePool{lent: make(chan struct{}, privateTables)}

type tablePool struct {
	lent chan struct{} // holds a token for each table in use
	mu   sync.Mutex
	idle []*table
}

// borrow returns an empty table, waiting while all are in use.
func (p *tablePool) borrow(ctx context.Context) (*table, error) {
	select {
	case p.lent <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return newTable(privateTableBytes), nil
	}
	t := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	t.reset()
	return t, nil
}

func (p *tablePool) giveBack(t *table) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, t)
	<-p.lent
}

// table is a transposition table: it remembers bounds on the scores of positions. An entry
// is one word, and is valid whichever search wrote it, so searches can share a table
// without locks.
type table struct {
	buckets []bucket
	shift   uint   // from a key's home to its bucket
	epoch   uint64 // entries of any other epoch count as empty; already shifted to its place in an entry
}

// bucket holds the entry that took the most work to find, and then the newest.
type bucket [2]atomic.Uint64

const bucketBytes = 16

// The fields of an entry, from its lowest bit up. The fingerprint takes the 43
// bits that are left, so a look-up mistakes one position for another less than
// once in 4×10¹² times.
const (
	scoreBits = 6

	highShift        = 0
	lowShift         = highShift + scoreBits
	workShift        = lowShift + scoreBits
	epochShift       = workShift + 5
	fingerprintShift = epochShift + 4

	scoreMask = 1<<scoreBits - 1
	workMask  = 1<<epochShift - 1<<workShift
	epochMask = 1<<fingerprintShift - 1<<epochShift
)

// unbounded is beyond every score. An entry stores a score plus unbounded.
const unbounded = 1<<(scoreBits-1) - 1

// newTable returns a table of at most the given size.
func newTable(bytes uint64) *table {
	indexBits := bits.Len64(bytes/bucketBytes) - 1
	buckets := make([]bucket, 1<<indexBits)
	preferHugePages(buckets)
	return &table{buckets: buckets, shift: uint(64 - indexBits), epoch: 1 << epochShift}
}

// reset empties a table that nobody is using, mostly without touching it.
func (t *table) reset() {
	if t.epoch == epochMask {
		clear(t.buckets)
		t.epoch = 0
	}
	t.epoch += 1 << epochShift
}

// key is two independent hashes of a position.
type key struct {
	home, fingerprint uint64
}

// keyOf takes only the discs that can still be part of a line. Who owns the
// others no longer matters, so positions that differ in that alone share a key,
// as do mirror images.
func keyOf(mine, theirs, taken uint64) key {
	a, b := mine+taken, theirs
	if mirror(a) < a {
		a, b = mirror(a), mirror(b)
	}
	a *= 0x9e3779b97f4a7c15
	a ^= a >> 32
	return key{
		home:        (a + b*0xbf58476d1ce4e5b9) * 0x94d049bb133111eb,
		fingerprint: (a ^ b) * 0xd6e8feb86659fd93 >> fingerprintShift << fingerprintShift,
	}
}

func (t *table) get(k key) Bounds {
	bucket, tag := &t.buckets[k.home>>(t.shift&63)], k.fingerprint|t.epoch
	first, second := bucket[0].Load(), bucket[1].Load()
	entry := uint64(2 * unbounded << highShift)
	if second^tag < 1<<epochShift {
		entry = second
	}
	if first^tag < 1<<epochShift {
		entry = first
	}
	return Bounds{Low: int(entry>>lowShift&scoreMask) - unbounded, High: int(entry>>highShift&scoreMask) - unbounded}
}

// put records bounds that took the given number of nodes to prove.
func (t *table) put(k key, b Bounds, nodes int64) {
	bucket, tag := &t.buckets[k.home>>(t.shift&63)], k.fingerprint|t.epoch
	work := min(uint64(bits.Len64(uint64(nodes)))<<workShift, workMask)
	entry := tag | work | uint64(b.Low+unbounded)<<lowShift | uint64(b.High+unbounded)<<highShift
	switch first := bucket[0].Load(); {
	case first^tag < 1<<epochShift, first&epochMask != t.epoch:
		bucket[0].Store(entry)
	case work >= first&workMask:
		bucket[0].Store(entry)
		bucket[1].Store(first)
	default:
		bucket[1].Store(entry)
	}
}
