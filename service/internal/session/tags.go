package session

import (
	"maps"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/internal/plaintext"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/usertext"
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
		if err := checkLabel("label", key, value); err != nil {
			return nil, err
		}
		tags = append(tags, LabelTag(key, value))
	}
	return tags, nil
}

func (s *session) tags() (tags []string) {
	for _, seat := range s.record.Seats {
		if seat.PlayerId != "" {
			tags = append(tags, PlayerTag(seat.PlayerId))
		}
		tags = append(tags, seat.RequestTags...)
	}
	for key, value := range s.record.Terms.Labels {
		tags = append(tags, LabelTag(key, value))
	}
	slices.Sort(tags) // so that the store can cheaply see that they have not changed
	return tags
}

// checkLabel validates a label. Its refusal names the given field.
func checkLabel(field, key, value string) error {
	if plaintext.IsBlank(key) || strings.Contains(key, ":") {
		return refusal.Invalid(field, "a label's key must not be empty, or have a colon")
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
			return refusal.Invalid("labels", "only matching sets the label %q; choose another key", PoolLabel)
		}
		if err := checkLabel("labels", key, labels[key]); err != nil {
			return err
		}
	}
	return nil
}
