package planjson

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The causes for which a document is refused. Test for them with [errors.Is].
var (
	ErrEmpty         = errors.New("the file is empty")
	ErrTruncated     = errors.New("the file is truncated")
	ErrMalformed     = errors.New("the file is not the JSON that `show -json` writes")
	ErrTrailingData  = errors.New("more data follows the JSON document")
	ErrFormatVersion = errors.New("the format version is not supported")
	ErrState         = errors.New("the file is a state, not a plan; name the plan file in `show -json PLANFILE`")
	ErrStream        = errors.New("the file is the log that `plan -json` prints; save the plan with `plan -out=PLANFILE` and use `show -json PLANFILE`")
	ErrEncrypted     = errors.New("the file is encrypted; use what `tofu show -json` prints for it")
	ErrBinary        = errors.New("the file is a binary plan; use what `show -json` prints for it")
)

// explain rewords the errors of the JSON library, whose own messages quote the input.
func explain(err error, offset int64) error {
	var syntax *jsontext.SyntacticError
	var semantic *json.SemanticError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return ErrTruncated
	case errors.As(err, &syntax):
		return fmt.Errorf("%w: invalid JSON at byte %d", ErrMalformed, syntax.ByteOffset)
	case errors.As(err, &semantic):
		return wrongType(offset)
	}
	return err
}

func wrongType(offset int64) error {
	return fmt.Errorf("%w: a value of the wrong type near byte %d", ErrMalformed, offset)
}
