package adapter

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestQuickCheckOfAViewAgreesWithTheFullOne(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }
	for value, fits := range map[string]bool{
		"9007199254740991": true, "9007199254740992": false, "-9007199254740992": false, "[0,10000000000000000]": false,
		"1e15": true, "1e+21": false, "0.1e17": false, "0.30000000000000004": true, `"9007199254740992"`: true,
		nested(31): true, nested(32): false, `["\"]]]]",` + nested(31) + `]`: false,
	} {
		if err := checkObject([]byte(`{"a":` + value + `}`)); (err == nil) != fits {
			t.Errorf("%s gives %v", value, err)
		}
	}
	if checkObject([]byte("null")) == nil {
		t.Error("null is taken for an object")
	}
}

func FuzzQuickCheckOfAView(f *testing.F) {
	for _, value := range []string{`9007199254740991`, `[-0.5e17,{"\"1":"\\"}]`, strings.Repeat("[", 31) + "{}" + strings.Repeat("]", 31)} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var view any
		if json.Unmarshal([]byte(`{"a":`+value+`}`), &view) != nil {
			return
		}
		data := must(json.Marshal(view)) // front ends write no spaces
		if _, want := toObject(data); (checkObject(data) == nil) != (want == nil) {
			t.Fatalf("%s gives %v, want %v", data, checkObject(data), want)
		}
	})
}
