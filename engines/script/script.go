// Package script makes a Parlor game of a TypeScript or JavaScript file. docs/reference/scripts.md is the
// reference for authors.
//
// [Build] bundles the file, and [Pool.Load] makes a game of the bundle. The game is a front end of
// engines/internal/adapter, whose calls run in the pool's QuickJS VMs. The folder driver has the side of it
// that lives in a VM.
//
// No VM remembers anything of a game. Each call runs the bundle's top level anew, with globals
// that cannot be changed, so its result depends only on its arguments, on any replica.
package script

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/adapter"
	"github.com/parlor-games/parlor/internal/panics"
)

// hangLimit is how long Load waits for a script. It covers the waits and the time limits of both lanes.
const hangLimit = 2*maxWait + 2*timeLimit

type digest = [sha256.Size]byte

// program is a bundle, ready to be loaded into VMs.
type program struct {
	code   string
	digest digest
	// keepsTopLevel runs the top level once for each VM. See [Pool.CheckIsolation].
	keepsTopLevel bool
}

// definition is what the driver tells of a game: its info, and which functions it has.
type definition struct {
	adapter.Info
	adapter.Features
	Observe bool
}

// Load makes a game of the Code of a [Bundle], and checks its definition. The game holds no VM,
// and needs no closing. It works until the pool is closed.
func (p *Pool) Load(code []byte) (*engines.Game, error) {
	return p.load(&program{code: string(code), digest: sha256.Sum256(code)})
}

func (p *Pool) load(program *program) (*engines.Game, error) {
	if err := checkSize(len(program.code)); err != nil {
		return nil, fmt.Errorf("%s: %w", program.file(), err)
	}
	front := &frontEnd{pool: p, program: program}
	d, err := front.describe()
	if err != nil {
		return nil, err
	}
	d.Training = d.Observe
	game, err := adapter.Define(d.Info, d.Features, front)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program.file(), err)
	}
	return game, nil
}

// describe is the one call that the adapter does not guard against hangs. The engine cannot stop
// some of its built-in functions, so the top level runs on a goroutine that can be left behind.
func (f *frontEnd) describe() (d definition, err error) {
	var answer string
	done := make(chan error, 1)
	go func() {
		done <- panics.Catch(func() (err error) {
			answer, err = f.call(nil, "describe")
			return err
		})
	}()
	select {
	case err = <-done:
	case <-time.After(hangLimit):
		err = fmt.Errorf("%s: its top level has not returned after %v", f.program.file(), hangLimit)
	}
	if err != nil {
		return d, err
	}
	err = json.Unmarshal([]byte(answer), &d)
	return d, err
}
