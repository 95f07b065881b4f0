package parse

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestLinesAreReadAsAnySystemSavesThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("b7\r\nflag c8\r\n")
	for _, input := range []string{"b7\nflag c8", "\ufeffb7\r\nflag c8\r\n\x1a", "b7\rflag c8\r", utf16} {
		var got []string
		for scanner := Lines(strings.NewReader(input)); scanner.Scan(); {
			if said := Words(scanner.Text()); len(said) > 0 {
				got = append(got, strings.Join(said, " "))
			}
		}
		if !slices.Equal(got, []string{"b7", "flag c8"}) {
			t.Errorf("%q was read as %q", input, got)
		}
	}
}

func TestTimesAreTakenAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]time.Duration{"30": 30 * time.Second, "0.5S": time.Second / 2, "1m 30s": 90 * time.Second, "2d": 48 * time.Hour} {
		if got, err := Duration(text); got != want || err != nil {
			t.Errorf("%q was taken as %v, %v", text, got, err)
		}
	}
}

func TestSessionIsFoundInAnyLinkToIt(t *testing.T) {
	for _, text := range []string{
		"abc2", " abc2\r", "<https://example.com/sessions/abc2/>", "https://example.com/sessions/abc2?ref=chat",
		"localhost:8080/v1/sessions/abc2:watch?access_token=secret",
	} {
		if id := ID(text); id != "abc2" {
			t.Errorf("%q gave the id %q", text, id)
		}
	}
}

// FuzzSettings demands that what a parser accepts is within its own promises.
func FuzzSettings(f *testing.F) {
	for _, text := range []string{"owl:add=1-2,div=1.1", "cruiser:3, patrol boat 2", "1m 30s", "ad16", "https://example.com/#/abc/", "../x"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, mind, err := Mind(text); err == nil {
			for name, field := range Ranges(mind) {
				if (*field).GetMin() < 0 || (*field).GetMax() < 0 {
					t.Errorf("%q gave %s the range %v", text, name, *field)
				}
			}
		}
		if fleet, err := Fleet(text); err == nil && len(fleet) != strings.Count(text, ",")+1 {
			t.Errorf("%q gave the fleet %v", text, fleet)
		}
		if duration, err := Duration(text); err == nil {
			if again, err := Duration(duration.String()); again != duration {
				t.Errorf("%q gave %v, which gave %v, %v", text, duration, again, err)
			}
		}
		if id := ID(text); !strings.Contains(text, id) {
			t.Errorf("%q gave the id %q", text, id)
		}
	})
}
