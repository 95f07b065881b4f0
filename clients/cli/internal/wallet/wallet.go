// Package wallet keeps, for the user's eyes alone, the tokens of their seats and guests,
// and what they saw of each session. Its files are read by every later release.
package wallet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Wallet is a folder of such files.
type Wallet struct {
	folder string // empty if the system names none
}

// In returns the wallet in a config folder or, given "", in the user's own.
func In(config string) Wallet {
	if config == "" {
		usual, err := os.UserConfigDir()
		if err != nil {
			return Wallet{}
		}
		config = filepath.Join(usual, "parlor")
	}
	return Wallet{filepath.Join(config, "sessions")}
}

var errNoFolder = errors.New("this system names no config folder")

// Check makes sure that a token can be kept, before a seat is taken.
func (w Wallet) Check() error {
	if err := w.write("README", []byte("These files hold the tokens of your seats. Keep them secret.\n")); err != nil {
		return fmt.Errorf("cannot keep seat tokens: %w; name another folder with --config-dir", err)
	}
	return nil
}

// fileOf names a file about a session. The id is the server's text, and must not lead
// out of the folder.
func fileOf(id, suffix string) string { return url.QueryEscape(id) + suffix }

// write replaces a file atomically, with one that only the user can read.
func (w Wallet) write(name string, content []byte) error {
	if w.folder == "" {
		return errNoFolder
	}
	if err := os.MkdirAll(w.folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(w.folder, "new-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(w.folder, name))
}

func (w Wallet) writeJSON(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.write(name, content)
}

// read returns nothing for a file that does not exist.
func (w Wallet) read(name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(w.folder, name))
	if w.folder == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// readAll decodes the files whose names have a prefix and a suffix. A file that cannot
// be read costs only its own entry.
func readAll[T any](w Wallet, prefix, suffix string) []T {
	entries, _ := os.ReadDir(w.folder)
	var found []T
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), suffix) {
			continue
		}
		var value T
		if content, err := w.read(entry.Name()); err == nil && json.Unmarshal(content, &value) == nil {
			found = append(found, value)
		}
	}
	return found
}
