// Package storetest is the conformance suite that every store passes.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/parlor-games/parlor/service/internal/store"
)

// Run checks a store against the contract. For each test it calls create, which sets up
// empty storage and returns a function that opens it, any number of times.
func Run(t *testing.T, create func(t *testing.T) (open func() (store.Store, error))) {
	for name, test := range map[string]func(*testing.T, *subject){
		"AnAbsentSessionIsNotFound":            absentSession,
		"WhatIsCommittedSurvivesReopening":     survivesReopening,
		"ACommitAtTheWrongVersionWritesNone":   wrongVersion,
		"ARepeatedRequestKeyWritesNothing":     repeatedRequest,
		"AMalformedCommitIsRefused":            malformedCommit,
		"StepsKeepToTheirSpan":                 spans,
		"DeleteLeavesNothingBehind":            deletion,
		"OneOfManyRacingCommitsWins":           racingCommits,
		"ListAgreesWithSortingAndFiltering":    listing,
		"ClaimTakesTheEarliestThatAreDue":      claiming,
		"ClaimAgreesWithAModel":                claimModel,
		"RacingClaimsShareNoSession":           racingClaims,
		"ClaimMissesNoWakeUpCommittedMeantime": claimsBesideCommits,
		"TagsAndChangesAgreeWithAModel":        feedModel,
		"AReaderMissesNoRacingCommit":          readerBesideCommits,
		"AForeignCursorReplaysAndABadOneFails": foreignCursors,
		"ACursorOutlivesTheNewestSession":      cursorAfterDeletion,
		"ATagIsFoundAmongManyChanges":          rareTag,
		"TagsKeepToTheirLimits":                tagLimits,
		"ReindexChangesOnlyTheWakeTimeAndTags": reindexing,
		"ReindexIsConditional":                 reindexConditions,
		"TheFeedFollowsReindexedTags":          reindexedFeed,
		"AnAnnouncementStoresNothing":          announcing,
		"AValueChangesOnlyFromWhatItIs":        values,
		"ValuesAreNamedInOrder":                valueNames,
		"OneOfManyRacingSwapsWins":             racingSwaps,
	} {
		t.Run(name, func(t *testing.T) {
			s := &subject{t: t, open: create(t)}
			s.start()
			defer func() { expectError(t, s.Close(), nil) }()
			expectError(t, s.Ping(t.Context()), nil)
			test(t, s)
		})
	}
}

// Epoch is when the sessions that Record returns were created.
func Epoch() time.Time { return time.Date(2030, time.March, 4, 5, 6, 7, 8000, time.UTC) }

// Record returns a valid record whose data depends on its id and version.
func Record(id string, version int) store.Record {
	return store.Record{
		ID: id, Version: version, Data: fmt.Appendf(nil, "state %d of %s\x00\xff", version, id),
		Game: "memory", Status: 1, Listed: true, CreateTime: Epoch(),
	}
}

// Steps returns the steps with after < version <= through, each with its own data
// and request key.
func Steps(after, through int) []store.Step {
	var steps []store.Step
	for version := after + 1; version <= through; version++ {
		steps = append(steps, store.Step{
			Data:       fmt.Appendf(nil, "step\x00%05d", version),
			RequestKey: fmt.Appendf(nil, "key\x00\xff%d", version),
		})
	}
	return steps
}

// subject is the store under test, with shorthands that end the test on an error.
type subject struct {
	store.Store
	t    *testing.T
	open func() (store.Store, error)
}

func (s *subject) start() {
	s.t.Helper()
	opened, err := s.open()
	expectError(s.t, err, nil)
	s.Store = opened
}

func (s *subject) reopen() {
	s.t.Helper()
	expectError(s.t, s.Close(), nil)
	s.start()
}

// put commits a record with the one step that leads to it.
func (s *subject) put(record store.Record) {
	s.t.Helper()
	expectError(s.t, s.Commit(record, Steps(record.Version-1, record.Version)...), nil)
}

// expectSession checks a session's record, its whole log and its request keys.
func (s *subject) expectSession(record store.Record, steps []store.Step) {
	s.t.Helper()
	ctx := s.t.Context()
	loaded, err := s.Load(ctx, record.ID)
	expectError(s.t, err, nil)
	expect(s.t, loaded, record)
	log, err := s.Steps(ctx, record.ID, store.Span{Through: math.MaxInt})
	expectError(s.t, err, nil)
	expect(s.t, log, steps)
	for i, step := range steps {
		if len(step.RequestKey) > 0 {
			version, err := s.FindRequest(ctx, record.ID, step.RequestKey)
			expectError(s.t, err, nil)
			expect(s.t, version, i+1)
		}
	}
}

func (s *subject) expectAbsent(id string) {
	s.t.Helper()
	ctx := s.t.Context()
	_, err := s.Load(ctx, id)
	expectError(s.t, err, store.ErrNotFound)
	_, err = s.FindRequest(ctx, id, Steps(0, 1)[0].RequestKey)
	expectError(s.t, err, store.ErrNotFound)
	log, err := s.Steps(ctx, id, store.Span{Through: math.MaxInt})
	expectError(s.t, err, nil)
	expect(s.t, log, nil)
	expectError(s.t, s.Delete(ctx, id, 0), store.ErrNotFound)
	expectError(s.t, s.Delete(ctx, id, 1), store.ErrNotFound)
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	// By itself cmp would take seconds over large data, a byte at a time.
	wholeBytes := cmp.FilterValues(func(a, b []byte) bool { return len(a)+len(b) > 0 }, cmp.Comparer(bytes.Equal))
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), wholeBytes); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func expectError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}
