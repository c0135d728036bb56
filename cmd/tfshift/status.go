package main

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
)

const eraseLine = "\r\x1b[K"

// A status is one line of a terminal that says what a long run is doing.
type status struct {
	terminal io.Writer
	columns  func() int
	message  atomic.Pointer[string]
}

func newStatus(terminal io.Writer, columns func() int) *status {
	s := &status{terminal: terminal, columns: columns}
	s.set("Working")
	return s
}

// set may be called from any goroutine.
func (s *status) set(message string) { s.message.Store(&message) }

// show redraws the line at each interval, so a quick run draws nothing. The
// line is gone once stop has returned.
func (s *status) show(interval time.Duration) (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		start, ticker := time.Now(), time.NewTicker(interval)
		defer ticker.Stop()
		drawn := false
		for {
			select {
			case <-ticker.C:
				fmt.Fprint(s.terminal, eraseLine+s.line(time.Since(start)))
				drawn = true
			case <-quit:
				if drawn {
					fmt.Fprint(s.terminal, eraseLine)
				}
				return
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}

// line is cut to fit, since a line that wraps cannot be erased.
func (s *status) line(elapsed time.Duration) string {
	line := []rune(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, fmt.Sprintf("[%s] %s", elapsed.Round(time.Second), *s.message.Load())))
	return string(line[:min(len(line), s.columns()-1)])
}
