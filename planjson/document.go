package planjson

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// zipMagic starts a saved plan, which is a zip archive.
const zipMagic = "PK\x03\x04"

// document is what the top level of a file has shown about its kind.
type document struct {
	decoder
	values        values
	formatVersion string
	rawVersion    int
	isPlan        bool
	isState       bool
	foreign       bool // it has a member that an empty state lacks
}

// read walks the top-level object. It passes each member to section, which must consume it.
func (d *document) read(r io.Reader, section func(name string) error) error {
	text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 1<<16)
	if magic, _ := text.Peek(len(zipMagic)); string(magic) == zipMagic {
		return ErrBinary
	}
	d.Decoder = jsontext.NewDecoder(text)
	err := d.members(func(name string) error {
		if consumed, err := d.classify(name); consumed || err != nil {
			return err
		}
		return section(name)
	})
	switch {
	case err == io.EOF: //nolint:errorlint // only a bare EOF comes before the first token
		return ErrEmpty
	case err != nil:
		return explain(err, d.InputOffset())
	case !d.atEnd():
		return ErrTrailingData
	}
	return d.identify()
}

// classify notes what a top-level member says about the kind of document.
func (d *document) classify(name string) (consumed bool, err error) {
	switch name {
	case "format_version":
		if err := d.into(&d.formatVersion); err != nil {
			return true, err
		}
		if (&tfjson.Plan{FormatVersion: d.formatVersion}).Validate() != nil {
			return true, fmt.Errorf("%w: %.12q is not %s", ErrFormatVersion, d.formatVersion, tfjson.PlanFormatVersionConstraints)
		}
		return true, nil
	case "version":
		return true, d.into(&d.rawVersion)
	case "encrypted_data", "encryption_version":
		return false, ErrEncrypted
	case "planned_values", "resource_changes":
		d.isPlan = true
	case "values", "lineage":
		d.isState = true
	case "terraform_version", "checks":
	default:
		if strings.HasPrefix(name, "@") {
			return false, ErrStream
		}
		d.foreign = true
	}
	return false, nil
}

// identify settles whether the document is a plan or a state, or refuses it.
func (d *document) identify() error {
	raw := d.rawVersion != 0 && d.isState
	switch {
	case raw && d.rawVersion != rawStateVersion:
		return fmt.Errorf("%w: state version %d is not %d", ErrFormatVersion, d.rawVersion, rawStateVersion)
	case !raw && d.formatVersion == "":
		return fmt.Errorf("%w: it has no format_version", ErrMalformed)
	case d.isPlan && d.isState, !d.isPlan && !d.isState && d.foreign:
		return fmt.Errorf("%w: it is neither a plan nor a state", ErrMalformed)
	}
	return nil
}
