package roster

import (
	"fmt"
	"strings"
	"testing"
)

func TestARosterIsReadAsPeopleSaveIt(t *testing.T) {
	const ids, named = "[{ann } {bob }]", "[{ann Zoë Ann} {bob Bob Ng}]"
	for _, test := range []struct {
		text    string
		columns Columns
		want    string
	}{
		{text: "ann\nbob", want: ids},
		{text: "\ufeff# class\r\n \"ann\",\r\n\r\nbob;;\r\n", want: ids},
		{text: "# students\nann\n# away, for now\nbob", want: ids},
		{text: "\xff\xfea\x00n\x00n\x00\n\x00b\x00o\x00b\x00", want: ids},
		{text: "login\rann\rbob", want: ids},
		{text: "Class 7b\nE-mail\nann\nbob", want: ids},
		{text: "id\n#1001\n007", want: "[{#1001 } {007 }]"},
		{text: "Class 7b, spring;;\n;;\nName;Group;Login\nZoë Ann;1,5;ann\n;;\nBob  Ng;2;bob", want: named},
		{text: "Last name\tFirst name\tID number\tUsername\nAnn\tZoë\t\tann\nNg\tBob\t\tbob", want: named},
		{"Student,ID,SIS Login ID\n    Points Possible,,\n\"Ng, Bob\",7,bob", Columns{ID: "sis login id"}, "[{bob Ng, Bob}]"},
		{"Zoë,Ann,ann\nBob,Ng,bob", Columns{"3", []string{"1", "2"}}, named},
		{"Kürzel;Wer\nann;Zoë Ann\nbob;Bob Ng", Columns{"Kürzel", []string{"Wer"}}, named},
	} {
		if got, err := Read(strings.NewReader(test.text), test.columns); fmt.Sprint(got) != test.want || err != nil {
			t.Errorf("%q gave %v, %v; want %s", test.text, got, err, test.want)
		}
	}
}

func TestAnAmbiguousRosterIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"ann\n#1001":                   `line 2: "#1001" may be an id or a comment`,
		"id\n2.02401E+11":              "line 2: a spreadsheet has turned an id into 2.02401E+11",
		"ann\nbob\nAnn":                "line 3: Ann is on line 1 too",
		"ann,Ann\nbob,Bob":             "--id-column",
		"id,email\n1,a@example.com":    `under "id" or "email"`,
		"id,name,student\n1,Ann,yes":   "--name-column",
		"Matrikel\n1001\n1002":         `"Matrikel" may be a heading`,
		"ann\nlogin\nbob":              `line 1: "ann" may be a title or an id`,
		"name,id\nNg, Bob,bob":         "line 2: it has 3 columns",
		"name,id\nAnn,ann\nBob,":       "line 3: it has no id",
		"id\nann\nid\nbob":             "line 3: it repeats the heading",
		"id,name\nzoe,Zo\xeb":          "CSV UTF-8",
		"ann\nBob Smith":               `"Bob Smith" is no player's id`,
		"id,name\nann,Ann\x00":         "line 2: the name holds a control",
		"id\n\n":                       "no id",
		strings.Repeat("ann\n", 1<<19): "over the limit",
	} {
		if got, err := Read(strings.NewReader(text), Columns{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q gave %v, %v; want %s", text, got, err, cause)
		}
	}
}
