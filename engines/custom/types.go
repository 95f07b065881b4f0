package custom

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/parlor-games/parlor/engines/board"
)

// This file checks a game's types when the game is defined, for mistakes that would
// otherwise go unnoticed.

// The optional methods.
type (
	configurer     interface{ Configure() error }
	parser[A any]  interface{ Parse(text string) (A, error) }
	rater[A any]   interface{ Rate(action A) float64 }
	illustrator    interface{ Board(seat int) []board.Area }
	picker[A any]  interface{ Picks(action A) board.Picks }
	prompter       interface{ Prompt() string }
	interrupter    interface{ MayAct() []int }
	placer         interface{ Places() []int }
	teamer         interface{ Teams() []int }
	guesser[S any] interface {
		Guess(seat int, random *rand.Rand) S
	}
	observer          interface{ Observe(seat int) []byte }
	enumerator[A any] interface{ AllActions() []A }
)

// optional returns a value as the interface I, whichever kind of receiver its methods have.
func optional[I, T any](value *T) (I, bool) {
	if found, ok := any(value).(I); ok {
		return found, true
	}
	found, ok := any(*value).(I)
	return found, ok
}

func has[I, T any](value *T) bool {
	_, ok := optional[I](value)
	return ok
}

func checkTypes[C, S, A, V any]() error {
	if reflect.TypeFor[S]().Kind() != reflect.Pointer {
		return fmt.Errorf("start must return a pointer, so that Apply can change the state; it returns %v", reflect.TypeFor[S]())
	}
	return cmp.Or(
		checkStruct[C](), checkStruct[S](), checkStruct[V](),
		checkMethod[C, configurer](), checkMethod[V, fmt.Stringer](), checkMethod[V, parser[A]](), checkMethod[V, rater[A]](),
		checkBoardMethods[V, A](), checkGuess[S, V](), checkTraining[S, A, V](),
	)
}

// checkGuess passes over a method Guess that takes no generator, since it may be the game's own.
func checkGuess[S, V any]() error {
	method, named := reflect.PointerTo(baseType[V]()).MethodByName("Guess")
	if !named || !slices.Contains(slices.Collect(method.Type.Ins()), reflect.TypeFor[*rand.Rand]()) {
		return nil
	}
	return checkMethod[V, guesser[S]]()
}

// checkTraining checks each of the two methods for training once the other is right.
func checkTraining[S, A, V any]() error {
	switch {
	case has[observer](new(V)):
		return checkMethod[S, enumerator[A]]()
	case has[enumerator[A]](new(S)):
		return checkMethod[V, observer]()
	}
	return nil
}

// checkMethod refuses a type that has the name of I's method but not its signature, since
// that method would never be called.
func checkMethod[T, I any]() error {
	t, want := reflect.PointerTo(baseType[T]()), reflect.TypeFor[I]()
	method := want.Method(0)
	if _, named := t.MethodByName(method.Name); named && !t.Implements(want) {
		return fmt.Errorf("the method %s of %v must be a %v", method.Name, t.Elem(), method.Type)
	}
	return nil
}

// checkBoardMethods passes over a game whose Board, if it has one, returns no areas. Such a
// game may use these common names for methods of its own.
func checkBoardMethods[V, A any]() error {
	method, named := reflect.PointerTo(baseType[V]()).MethodByName("Board")
	if !named || !slices.ContainsFunc(slices.Collect(method.Type.Outs()), isOfBoard) {
		return nil
	}
	return cmp.Or(checkMethod[V, illustrator](), checkMethod[V, picker[A]](), checkMethod[V, prompter]())
}

func isOfBoard(t reflect.Type) bool {
	return t == reflect.TypeFor[[]board.Area]() || t == reflect.TypeFor[board.Area]() || t == reflect.TypeFor[board.Board]()
}

func baseType[T any]() reflect.Type {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// checkStruct refuses a type that is no struct, or that would lose something as JSON.
func checkStruct[T any]() error {
	t := baseType[T]()
	if t.Kind() != reflect.Struct {
		return fmt.Errorf("%v must be a struct", t)
	}
	return checkStorable(t, t.String(), map[reflect.Type]bool{})
}

func checkStorable(t reflect.Type, path string, seen map[reflect.Type]bool) error {
	pointer := reflect.PointerTo(t)
	if seen[t] || pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return fmt.Errorf("%s has the type %v, which cannot be stored as JSON and read back", path, t)
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return checkStorable(t.Elem(), path, seen)
	case reflect.Struct:
		for field := range t.Fields() {
			embedded := field.Anonymous && field.Type.Kind() == reflect.Struct
			if !field.IsExported() && !embedded || field.Tag.Get("json") == "-" {
				return fmt.Errorf(`%s.%s would be lost between moves; export it, and do not tag it json:"-"`, path, field.Name)
			}
			if err := checkStorable(field.Type, path+"."+field.Name, seen); err != nil {
				return err
			}
		}
	}
	return nil
}
