package session

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/internal/plaintext"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	maxLabels      = 8
	maxKeyLength   = 64
	maxValueLength = 128
	// PoolLabel is the key of the label that only matching sets.
	PoolLabel = "pool"
	// FailingTag finds the sessions whose game has failed since their last step.
	FailingTag = store.FailingTag
)

// PlayerTag returns the tag by which the store finds a player's sessions.
func PlayerTag(id string) string { return "p:" + id }

// LabelTag returns the tag by which the store finds the sessions with a label.
func LabelTag(key, value string) string { return "l:" + key + ":" + value }

// LabelTags returns the tags of a query's labels, which are each KEY:VALUE.
func LabelTags(labels []string) (tags []string, err error) {
	if len(labels) > maxLabels {
		return nil, refusal.Invalid("label", "is given %d times, but no session has more than %d", len(labels), maxLabels)
	}
	for _, label := range labels {
		key, value, ok := strings.Cut(label, ":")
		if !ok {
			return nil, refusal.Invalid("label", "must be KEY:VALUE, as in channel:general")
		}
		if err := CheckLabel("label", key, value); err != nil {
			return nil, err
		}
		tags = append(tags, LabelTag(key, value))
	}
	return tags, nil
}

// Results names the finished sessions of a game that standings count alike. Each kind has
// tags of its own, so that no number of other sessions makes them harder to find.
type Results struct {
	Game string
	// Played selects the sessions that were played; otherwise, those that were not.
	Played bool
	// Ranked leaves out the unranked sessions.
	Ranked bool
}

// Tag returns the tag by which the store finds the results that have a [LabelTag].
func (r Results) Tag(labelTag string) string {
	prefix := "u"
	if r.Played {
		prefix = "s"
	}
	if r.Ranked {
		prefix += "r"
	}
	return prefix + ":" + r.Game + " " + labelTag // a game's id has no space
}

// Played reports whether a finished session was played, rather than aborted or never begun.
func Played(s *storagev1.Session) bool {
	return len(s.Stalled) > 0 || s.Outcome.GetReason() != parlorv1.Outcome_ABANDONED
}

// Retag returns a record with the tags that follow from its Data and Game, and no others.
// It does not need the game's rules.
func Retag(record store.Record) (store.Record, error) {
	s := new(storagev1.Session)
	if err := proto.Unmarshal(record.Data, s); err != nil {
		return store.Record{}, fmt.Errorf("decode session %s: %w", record.ID, err)
	}
	record.Tags = tagsOf(record.Game, s)
	return record, nil
}

func (s *Session) tags() []string { return tagsOf(s.GameID(), s.record) }

// tagsOf returns a session's tags. Each kind of tag has its own prefix, and a caller's text
// only ever follows one, so no label or player id can pass for another kind.
func tagsOf(game string, s *storagev1.Session) (tags []string) {
	counts := s.Status == parlorv1.Session_FINISHED
	for _, seat := range s.Seats {
		if seat.PlayerId != "" {
			tags = append(tags, PlayerTag(seat.PlayerId))
		} else if seat.Bot == "" {
			counts = false // standings have no row for this seat
		}
		tags = append(tags, seat.RequestTags...)
	}
	for key, value := range s.Terms.GetLabels() {
		label := LabelTag(key, value)
		tags = append(tags, label)
		if counts {
			tags = append(tags, Results{Game: game, Played: Played(s)}.Tag(label))
		}
		if counts && s.Terms.Ranked {
			tags = append(tags, Results{Game: game, Played: Played(s), Ranked: true}.Tag(label))
		}
	}
	slices.Sort(tags) // so that the store can cheaply see that they have not changed
	return tags
}

// CheckLabel validates a label. Its refusal names the given field.
func CheckLabel(field, key, value string) error {
	if plaintext.IsBlank(key) || strings.Contains(key, ":") {
		return refusal.Invalid(field, "must have keys that are not empty, and have no colon")
	}
	if err := usertext.Check(field, key, maxKeyLength); err != nil {
		return err
	}
	return usertext.Check(field, value, maxValueLength)
}

func checkLabels(labels map[string]string) error {
	if len(labels) > maxLabels {
		return refusal.Invalid("labels", "has %d pairs; the most is %d", len(labels), maxLabels)
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if key == PoolLabel {
			return refusal.Invalid("labels", "cannot have the key %q, which only matching sets; choose another key", PoolLabel)
		}
		if err := CheckLabel("labels", key, labels[key]); err != nil {
			return err
		}
	}
	return nil
}
