package roster

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

// FuzzRead demands that a roster's students are read the same from a tidy file of their own.
func FuzzRead(f *testing.F) {
	for _, text := range []string{"ann\nbob", "\ufeff# class\r\n \"ann\",\r\n", "Class 7b;;\nName;Group;Login\nZoë Ann;1,5;ann", "Last name\tFirst name\tUsername\nNg\tBob\tbob"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		students, err := Read(strings.NewReader(text), Columns{})
		if err != nil {
			return
		}
		rows := [][]string{{"row", "id", "name"}}
		for _, student := range students {
			rows = append(rows, []string{"1", student.ID, student.Name})
		}
		var tidy strings.Builder
		if err := csv.NewWriter(&tidy).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if again, err := Read(strings.NewReader(tidy.String()), Columns{}); err != nil || !slices.Equal(again, students) {
			t.Fatalf("%q gives %q, and those give %q, %v", text, students, again, err)
		}
	})
}
