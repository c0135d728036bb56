package engine

import (
	"fmt"
	"strings"

	"github.com/hashicorp/go-version"
)

// Releases is the range that version constraints leave, of an engine or of a
// provider. The zero value holds every release, and != is overlooked.
type Releases struct{ Floor, Ceiling Bound }

// Bound is an end of a range. It is open if Version is nil.
type Bound struct {
	Version   *version.Version
	Inclusive bool
}

// Narrowed returns the part of r that meets the constraints.
func (r Releases) Narrowed(constraints version.Constraints) Releases {
	const below, above = -1, 1
	for _, constraint := range constraints {
		own := rangeOf(constraint.String())
		r = Releases{tighter(r.Floor, own.Floor, above), tighter(r.Ceiling, own.Ceiling, below)}
	}
	return r
}

// Empty reports whether the constraints contradict each other.
func (r Releases) Empty() bool {
	if r.Floor.Version == nil || r.Ceiling.Version == nil {
		return false
	}
	order := r.Floor.Version.Compare(r.Ceiling.Version)
	return order > 0 || order == 0 && (!r.Floor.Inclusive || !r.Ceiling.Inclusive)
}

// tighter returns the bound that lies further in a direction, which is a result of Compare.
func tighter(current, next Bound, direction int) Bound {
	switch {
	case next.Version == nil:
		return current
	case current.Version == nil, next.Version.Compare(current.Version) == direction:
		return next
	case next.Version.Equal(current.Version) && current.Inclusive && !next.Inclusive:
		return next
	}
	return current
}

func rangeOf(constraint string) Releases {
	number := strings.TrimLeft(constraint, " <>=~!")
	release, err := version.NewVersion(strings.TrimSpace(number))
	if err != nil {
		return Releases{}
	}
	switch operator := strings.TrimSpace(strings.TrimSuffix(constraint, number)); operator {
	case "!=":
		return Releases{}
	case ">", ">=":
		return Releases{Floor: Bound{release, operator == ">="}}
	case "<", "<=":
		return Releases{Ceiling: Bound{release, operator == "<="}}
	case "~>":
		segments := release.Segments()
		next := fmt.Sprintf("%d.0.0", segments[0]+1)
		if strings.Count(number, ".") >= 2 {
			next = fmt.Sprintf("%d.%d.0", segments[0], segments[1]+1)
		}
		return Releases{Bound{release, true}, Bound{Version: version.Must(version.NewVersion(next))}}
	}
	return Releases{Bound{release, true}, Bound{release, true}}
}
