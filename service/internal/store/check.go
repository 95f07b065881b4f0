package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxTags is how many tags a Record may have.
const MaxTags = 128

const (
	maxNameLength       = 64
	maxRequestKeyLength = 32
	maxTagLength        = 1024
	maxValueNameLength  = 128
)

// ValidID reports whether a session may have this id.
func ValidID(id string) bool {
	for _, c := range []byte(id) {
		if (c < '0' || c > '9') && (c < 'A' || c > 'Z') && (c < 'a' || c > 'z') {
			return false
		}
	}
	return id != "" && len(id) <= maxNameLength
}

// ValidGame reports whether a Record may name this game: in at most 64 visible
// ASCII characters.
func ValidGame(game string) bool { return visible(game, maxNameLength) }

// ValidTag reports whether a Record may have this tag.
func ValidTag(tag string) bool {
	return tag != "" && len(tag) <= maxTagLength && utf8.ValidString(tag) && !strings.Contains(tag, "\x00")
}

// CheckValueName returns the error with which every store refuses the name of a value, or nil.
func CheckValueName(name string) error {
	if !visible(name, maxValueNameLength) {
		return fmt.Errorf("the name %.140q is not 1 to %d visible ASCII characters", name, maxValueNameLength)
	}
	return nil
}

func visible(name string, maxLength int) bool {
	for _, c := range []byte(name) {
		if c <= ' ' || c > '~' {
			return false
		}
	}
	return name != "" && len(name) <= maxLength
}

// CheckCommit validates the arguments of Commit, without regard to what is stored. Every
// store calls it.
func CheckCommit(record Record, steps []Step) error {
	switch {
	case !ValidID(record.ID):
		return fmt.Errorf("the id %.70q is not 1 to %d letters and digits", record.ID, maxNameLength)
	case !ValidGame(record.Game):
		return fmt.Errorf("the game %.70q is not 1 to %d visible ASCII characters", record.Game, maxNameLength)
	case record.Status < 1 || record.Status > 255:
		return fmt.Errorf("the status %d is not from 1 to 255", record.Status)
	case record.CreateTime.Year() < 1 || record.CreateTime.Year() > 9999:
		return errors.New("the time of creation is outside the years 1 to 9999")
	case len(steps) == 0:
		return errors.New("a commit needs at least one step")
	case record.Version < len(steps):
		return fmt.Errorf("version %d cannot follow from %d steps: %w", record.Version, len(steps), ErrConflict)
	}
	if err := CheckReindex(record); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, step := range steps {
		switch key := step.RequestKey; {
		case len(key) > maxRequestKeyLength:
			return fmt.Errorf("a request key has %d bytes, over the limit of %d", len(key), maxRequestKeyLength)
		case seen[string(key)]:
			return fmt.Errorf("two steps have one request key: %w", ErrConflict)
		case len(key) > 0 && len(steps) > 1:
			seen[string(key)] = true
		}
	}
	return nil
}

// CheckReindex validates the fields that Reindex writes. Every store calls it.
func CheckReindex(record Record) error {
	switch {
	case record.WakeTime.Year() < 1 || record.WakeTime.Year() > 9999:
		return errors.New("the wake time is outside the years 1 to 9999")
	case len(record.Tags) > MaxTags:
		return fmt.Errorf("a record has %d tags, over the limit of %d", len(record.Tags), MaxTags)
	}
	for i, tag := range record.Tags {
		if !ValidTag(tag) {
			return fmt.Errorf("the tag %.70q is not 1 to %d bytes of UTF-8 without NUL", tag, maxTagLength)
		}
		if slices.Contains(record.Tags[:i], tag) {
			return fmt.Errorf("a record has the tag %.70q twice", tag)
		}
	}
	return nil
}
