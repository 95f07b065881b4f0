package wallet

import "testing"

func TestSuggestedCommandsAreSafeToPaste(t *testing.T) {
	got := Endpoint{Server: "[::1]:9090", CAFile: "Ann's ca.pem"}.Command("join", "x; echo $y")
	if want := `parlor join 'x; echo $y' --server '[::1]:9090' --tls-ca 'Ann'\''s ca.pem'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
