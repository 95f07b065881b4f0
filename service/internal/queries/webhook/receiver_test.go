package webhook

import (
	"encoding/base64"
	"math/big"
	"net/http"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

func FuzzRetryAfter(f *testing.F) {
	for _, header := range []string{"", "120", "3601", "-1", "1.5", "7000000000A", "99999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT", "Sun Nov  6 08:49:37 1994"} {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		got := parseRetryAfter(header)
		if got < 0 || got > maxRetryAfter {
			t.Fatalf("%q asks for %v", header, got)
		}
		if _, err := http.ParseTime(header); err == nil {
			return
		}
		var want time.Duration
		if seconds, ok := new(big.Float).SetString(header); ok && strings.Trim(header, "0123456789") == "" {
			rounded, _ := seconds.Float64()
			want = time.Duration(min(rounded, maxRetryAfter.Seconds())) * time.Second
		}
		if got != want {
			t.Fatalf("%q asks for %v, want %v", header, got, want)
		}
	})
}

// FuzzSecrets demands that a secret signs as a receiver's library does, however it was pasted.
func FuzzSecrets(f *testing.F) {
	for size := range 4 {
		f.Add([]byte(strings.Repeat("\xfb", minSecretBytes-1+size)), uint8(9*size))
	}
	f.Fuzz(func(t *testing.T, key []byte, wrapAt uint8) {
		secret := "whsec_" + base64.StdEncoding.EncodeToString(key)
		at := int(wrapAt) % len(secret)
		signers, err := newSigners(" " + secret[:at] + "\r\n" + secret[at:] + ", " + strings.TrimPrefix(secret, "whsec_") + "\n")
		if len(key) < minSecretBytes {
			if err == nil {
				t.Fatalf("a secret of %d bytes is taken", len(key))
			}
			return
		}
		if err != nil || len(signers) != 2 {
			t.Fatalf("%s twice gives %d signers, %v", secret, len(signers), err)
		}
		want := must(must(standardwebhooks.NewWebhook(secret)).Sign("id", time.Unix(1, 0), nil))
		for _, signer := range signers {
			if got := must(signer.Sign("id", time.Unix(1, 0), nil)); got != want {
				t.Fatalf("%s signs %s, want %s", secret, got, want)
			}
		}
	})
}
