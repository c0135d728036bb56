package evidence

import (
	"bytes"
	"compress/flate"
	"io"
)

// pageSize is enough to compress well, and little enough to unpack for one text.
const pageSize = 64 << 10

// A shelf keeps texts compressed, so that the planned values of a large plan take
// little memory. Reading them in order is fastest. It belongs to one goroutine at a time.
//
// Nothing in it can fail, since it reads only what it has written to memory.
type shelf struct {
	packed [][]byte
	// last is the page that is being filled, and open the one that was unpacked most recently.
	last, open []byte
	openIndex  int
	packer     *flate.Writer
}

// shelved is the place of a text.
type shelved struct {
	shelf            *shelf
	page, start, end int
}

func (s *shelf) put(text []byte) shelved {
	if len(s.last) >= pageSize {
		s.pack()
	}
	start := len(s.last)
	s.last = append(s.last, text...)
	return shelved{s, len(s.packed), start, len(s.last)}
}

func (s *shelf) pack() {
	var page bytes.Buffer
	if s.packer == nil {
		s.packer, _ = flate.NewWriter(nil, flate.BestSpeed)
	}
	s.packer.Reset(&page)
	_, _ = s.packer.Write(s.last)
	_ = s.packer.Close()
	s.packed, s.last = append(s.packed, bytes.Clone(page.Bytes())), s.last[:0]
}

// text is valid until the next put.
func (at shelved) text() []byte {
	s := at.shelf
	switch {
	case at.page == len(s.packed):
		return s.last[at.start:at.end]
	case s.open == nil || s.openIndex != at.page:
		s.open, _ = io.ReadAll(flate.NewReader(bytes.NewReader(s.packed[at.page])))
		s.openIndex = at.page
	}
	return s.open[at.start:at.end]
}
