package planjson

import (
	"bytes"
	stdjson "encoding/json"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// decoder walks a JSON document without holding more than one value of it.
type decoder struct{ *jsontext.Decoder }

// open enters an object or array. It reports false for null, which stands for an empty one.
func (d decoder) open(kind jsontext.Kind) (bool, error) {
	token, err := d.ReadToken()
	switch {
	case err != nil || token.Kind() == 'n':
		return false, err
	case token.Kind() != kind:
		return false, wrongType(d.InputOffset())
	}
	return true, nil
}

// members calls read for each member of an object, which must consume the value.
func (d decoder) members(read func(name string) error) error {
	return d.collection('{', '}', func() error {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// elements calls read for each element of an array, which must consume it.
func (d decoder) elements(read func() error) error { return d.collection('[', ']', read) }

func (d decoder) collection(begin, end jsontext.Kind, read func() error) error {
	if entered, err := d.open(begin); !entered {
		return err
	}
	for d.PeekKind() != end {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

// member calls read for one member of an object, and skips the others.
func (d decoder) member(name string, read func() error) error {
	return d.members(func(found string) error {
		if found != name {
			return d.SkipValue()
		}
		return read()
	})
}

func (d decoder) into(target any, options ...json.Options) error {
	return json.UnmarshalDecode(d.Decoder, target, options...)
}

// value decodes the next value as encoding/json does with UseNumber.
func (d decoder) value() (any, error) {
	switch d.PeekKind() {
	case '{':
		object := map[string]any{}
		return object, d.members(func(name string) (err error) {
			object[name], err = d.value()
			return err
		})
	case '[':
		array := []any{}
		err := d.elements(func() error {
			element, err := d.value()
			array = append(array, element)
			return err
		})
		return array, err
	}
	token, err := d.ReadToken()
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return stdjson.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	}
	return nil, err
}

// values decodes parts of the document that were set aside, with one set of buffers.
type values struct {
	decoder jsontext.Decoder
	err     error
}

func (v *values) decode(raw jsontext.Value) any {
	if len(raw) == 0 || v.err != nil {
		return nil
	}
	// Names were checked when the value was set aside.
	v.decoder.Reset(bytes.NewBuffer(raw), jsontext.AllowDuplicateNames(true))
	var value any
	value, v.err = decoder{&v.decoder}.value()
	return value
}

func (v *values) object(raw jsontext.Value) map[string]any {
	object, _ := v.decode(raw).(map[string]any)
	return object
}

// atEnd reports whether nothing but white space is left.
func (d decoder) atEnd() bool {
	_, err := d.ReadToken()
	return err == io.EOF //nolint:errorlint // only a bare EOF is a clean end
}
