package pebble

import "hash/crc32"

// A requestFilter's first stage has firstStageBytes, and each later one four times as many.
const (
	firstStageBytes = 64
	maxStages       = 4
)

// requestFilter is a Bloom filter of a session's request keys, which spares most commits a
// read. It grows with the session: once a stage has a key for each byte, new keys go to a
// larger one. Its zero value knows nothing, and so rules out nothing.
type requestFilter struct {
	complete bool // it has been given every key since the session began
	stages   []filterStage
	room     int // how many more keys the last stage is meant for
}

func (f *requestFilter) add(key []byte) {
	if !f.complete {
		return
	}
	if f.room == 0 && len(f.stages) < maxStages {
		f.room = firstStageBytes << (2 * len(f.stages))
		f.stages = append(f.stages, make(filterStage, f.room))
	}
	f.room--
	f.stages[len(f.stages)-1].add(crc32.ChecksumIEEE(key))
}

func (f *requestFilter) rulesOut(key []byte) bool {
	hash := crc32.ChecksumIEEE(key)
	for _, stage := range f.stages {
		if stage.mayHave(hash) {
			return false
		}
	}
	return f.complete
}

// filterStage has two bits set for each key.
type filterStage []byte

func (s filterStage) bits(hash uint32) [2]uint32 {
	size := 8 * uint32(len(s))
	return [2]uint32{hash % size, (hash >> 16) % size}
}

func (s filterStage) add(hash uint32) {
	for _, bit := range s.bits(hash) {
		s[bit/8] |= 1 << (bit % 8)
	}
}

func (s filterStage) mayHave(hash uint32) bool {
	for _, bit := range s.bits(hash) {
		if s[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}
