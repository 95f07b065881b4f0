package script

import (
	"embed"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"
	"modernc.org/quickjs"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/cputime"
)

const (
	// timeLimit is how long a call may run, by the wall clock, which is all that the engine knows.
	timeLimit = time.Second
	// quickLimit is the same for the quick lane.
	quickLimit = 50 * time.Millisecond
	// fairTime is the CPU time that a stopped call must have had, or the machine is to blame.
	fairTime = timeLimit / 4
	// vmBytes is the most memory that a VM may allocate.
	vmBytes = 16 << 20
	// minVMBytes is a little more than a VM with a small bundle holds.
	minVMBytes = 512 << 10
	// stackSlots bounds recursion. A plain call takes one slot, and a callback up to nine.
	stackSlots = 5000
)

var errNotQuick = errors.New("the call needs the slow lane")

//go:embed driver/*.ts
var driverFiles embed.FS

// driverBytecode is driver/driver.ts with its imports. Its source is one line, which tells its
// frames in a stack from those of a bundle.
var driverBytecode = sync.OnceValues(func() ([]byte, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"driver.ts"}, Bundle: true, Format: api.FormatIIFE, GlobalName: "driver",
		Target: api.ES2023, MinifyWhitespace: true,
		Supported: map[string]bool{"template-literal": false}, // or \n in one would break the line
		Plugins: []api.Plugin{{Name: "embedded", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				return api.OnResolveResult{Path: path.Join("driver", args.Path), Namespace: "embedded"}, nil
			})
			build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				source, err := driverFiles.ReadFile(args.Path)
				return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
			})
		}}},
	})
	if len(result.Errors) > 0 {
		return nil, buildError("driver.ts", result.Errors)
	}
	js, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	defer js.Close()
	return js.Compile(fmt.Sprintf(`"use strict";(()=>{%s;return driver.open})()`, result.OutputFiles[0].Contents), quickjs.EvalGlobal)
})

// vm is one JavaScript engine that has one bundle loaded. It serves one call at a time.
type vm struct {
	// digest is that of the bundle. An idle VM does not keep the bundle's source alive.
	digest digest
	js     *quickjs.VM
	// dispatch is the function that the driver's open returned.
	dispatch quickjs.Value
	// probe allocates more than fits in memory that the engine has already counted.
	probe quickjs.Value
	// words is the chance of the running call.
	words func() uint32
	// newBytes and bytes are at least the memory that the VM held before its first call, and after its last.
	newBytes, bytes int
	// lastCPU is the CPU time of the last call.
	lastCPU time.Duration
}

func newVM(p *program) (*vm, error) {
	bytecode, err := driverBytecode()
	if err != nil {
		return nil, fmt.Errorf("compile the driver: %w", err)
	}
	js, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	v := &vm{digest: p.digest, js: js, bytes: minVMBytes}
	js.SetMemoryLimit(vmBytes)
	js.SetMaxStackSize(stackSlots)
	err = js.RegisterHostFunc("nextWord", func([]any) (any, error) { return float64(v.words()), nil })
	if err == nil {
		err = v.timed(p, timeLimit, func() error { return v.open(p, bytecode) })
	}
	if err != nil {
		v.close()
		return nil, err
	}
	v.measure()
	v.newBytes = v.bytes
	return v, nil
}

// limitGarbage has the VM collect the cycles that earlier calls left, if they are many, so that
// they hardly count against the next call's memory.
func (v *vm) limitGarbage() { v.js.SetGCThreshold(uintptr(v.newBytes + minVMBytes)) }

// open gives the driver the bundle, as a function that runs its top level.
func (v *vm) open(p *program, bytecode []byte) (err error) {
	if v.probe, err = v.js.EvalValue("() => void new ArrayBuffer(4096)", quickjs.EvalGlobal); err != nil {
		return err
	}
	open, err := v.js.EvalBytecodeValue(bytecode)
	if err != nil {
		return err
	}
	defer open.Free()
	code, _ := splitSourceMap(p.code)
	topLevel, err := v.js.EvalValue(`(function(exportGame){"use strict";`+strings.Repeat("\n", linesBeforeBundle)+code+"\n})", quickjs.EvalGlobal)
	if err != nil {
		return err
	}
	defer topLevel.Free()
	v.dispatch, err = open.CallValue(quickjs.UndefinedValue, topLevel, p.keepsTopLevel)
	return err
}

// call runs an operation of the driver, whose name is the first argument.
func (v *vm) call(p *program, limit time.Duration, words func() uint32, args ...any) (result string, err error) {
	v.words = words
	err = v.timed(p, limit, func() error {
		value, err := v.dispatch.Call(quickjs.UndefinedValue, args...)
		result, _ = value.(string)
		return err
	})
	v.words = nil
	return result, err
}

// timed runs JavaScript, and explains its exception.
func (v *vm) timed(p *program, limit time.Duration, run func() error) error {
	if err := v.js.SetEvalTimeout(limit); err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := cputime.Thread()
	err := run()
	v.lastCPU = cputime.Thread() - start
	thrown, ok := errors.AsType[*quickjs.Error](err)
	switch {
	case !ok:
		return err
	case isTimeout(thrown) && limit == quickLimit:
		return errNotQuick
	case isTimeout(thrown) && v.lastCPU < fairTime:
		return fmt.Errorf("%w: a script got %v of CPU time in %v", engines.ErrBusy, v.lastCPU.Round(time.Millisecond), timeLimit)
	}
	return p.explain(thrown)
}

// measure updates v.bytes. The engine does not tell its size, but it refuses to allocate under a
// limit that it has passed.
func (v *vm) measure() {
	defer v.js.SetMemoryLimit(vmBytes)
	for ; v.bytes < vmBytes; v.bytes *= 2 {
		v.js.SetMemoryLimit(uintptr(v.bytes))
		if _, err := v.probe.Call(quickjs.UndefinedValue); err == nil {
			return
		}
	}
}

func (v *vm) close() {
	for _, value := range []*quickjs.Value{&v.dispatch, &v.probe} {
		if value.VM() != nil {
			value.Free()
		}
	}
	_ = v.js.Close() // it has no error that leaves anything to do
}
