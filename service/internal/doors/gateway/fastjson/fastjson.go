// Package fastjson writes what protojson writes with EmitDefaultValues, less its random
// spaces, in a fraction of the time. JSON is the largest cost of a move over REST.
//
// It works out once for each generated type how to write its struct. It knows only the kinds
// of field that sessions have, and leaves a message with any other to protojson.
package fastjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Append appends a message as JSON.
func Append(text []byte, message proto.Message) ([]byte, error) {
	w := &writer{text: text}
	w.message(reflect.ValueOf(message))
	return w.text, w.err
}

type writer struct {
	text []byte
	err  error
}

func (w *writer) message(pointer reflect.Value) {
	if pointer.IsNil() {
		w.delegate(pointer)
		return
	}
	if stamp, ok := reflect.TypeAssert[*timestamppb.Timestamp](pointer); ok && stamp.IsValid() {
		w.timestamp(stamp)
		return
	}
	p := planOf(pointer)
	if p == nil {
		w.delegate(pointer)
		return
	}
	w.text = append(w.text, '{')
	for _, f := range p.fields {
		value := pointer.Elem().Field(f.index)
		if kind := value.Kind(); (kind == reflect.Pointer || kind == reflect.Interface) && value.IsNil() {
			continue
		}
		if value.Kind() == reflect.Interface {
			f, value = p.members[value.Elem().Type()], value.Elem().Elem().Field(0)
		}
		w.separate('{')
		w.text = append(w.text, f.label...)
		w.value(f, value)
	}
	w.text = append(w.text, '}')
}

func (w *writer) value(f *field, value reflect.Value) {
	switch value.Kind() {
	case reflect.Bool:
		w.text = strconv.AppendBool(w.text, value.Bool())
	case reflect.String:
		w.string(value.String())
	case reflect.Int32:
		if name, ok := f.enum[value.Int()]; ok {
			w.text = append(w.text, name...)
		} else {
			w.text = strconv.AppendInt(w.text, value.Int(), 10)
		}
	case reflect.Slice:
		w.text = append(w.text, '[')
		for i := range value.Len() {
			w.separate('[')
			w.value(f, value.Index(i))
		}
		w.text = append(w.text, ']')
	case reflect.Map:
		w.stringMap(value.Interface().(map[string]string))
	case reflect.Pointer:
		if f.isMessage {
			w.message(value)
		} else {
			w.value(f, value.Elem())
		}
	}
}

func (w *writer) stringMap(pairs map[string]string) {
	w.text = append(w.text, '{')
	if len(pairs) > 0 {
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			w.separate('{')
			w.string(key)
			w.text = append(w.text, ':')
			w.string(pairs[key])
		}
	}
	w.text = append(w.text, '}')
}

// separate writes a comma, unless the object or list has only just been opened.
func (w *writer) separate(opening byte) {
	if w.text[len(w.text)-1] != opening {
		w.text = append(w.text, ',')
	}
}

func (w *writer) string(s string) {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			w.delegate(reflect.ValueOf(wrapperspb.String(s)))
			return
		}
	}
	w.text = append(append(append(w.text, '"'), s...), '"')
}

// timestamp has 0, 3, 6 or 9 decimals, whichever is the fewest that are exact.
func (w *writer) timestamp(stamp *timestamppb.Timestamp) {
	w.text = stamp.AsTime().AppendFormat(append(w.text, '"'), time.RFC3339)
	w.text = w.text[:len(w.text)-len("Z")]
	if stamp.Nanos > 0 {
		point := len(w.text)
		w.text = strconv.AppendInt(w.text, 1e9+int64(stamp.Nanos), 10)
		w.text[point] = '.' // in place of the leading 1, which kept the zeros
		w.text = bytes.TrimSuffix(bytes.TrimSuffix(w.text, []byte("000")), []byte("000"))
	}
	w.text = append(w.text, `Z"`...)
}

func (w *writer) delegate(pointer reflect.Value) {
	spaced, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(pointer.Interface().(proto.Message))
	if err != nil {
		w.err = err
		return
	}
	compact := bytes.NewBuffer(w.text)
	w.err = cmp.Or(w.err, json.Compact(compact, spaced))
	w.text = compact.Bytes()
}
