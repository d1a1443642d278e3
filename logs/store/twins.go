package store

import (
	"crypto/sha256"
	"fmt"
)

// Twins finds the runs that a group had already. Importing a folder again,
// once its missing map is found, must not count its other games twice.
type Twins struct {
	ids map[[sha256.Size]byte]string
}

// Twins reads a group as it is now. Runs outside any group have no twins.
func (s *Store) Twins(group string) (Twins, error) {
	twins := Twins{ids: map[[sha256.Size]byte]string{}}
	for filter := (Filter{Group: group, Limit: 500}); group != ""; {
		page, err := s.List(filter)
		if err != nil {
			return Twins{}, err
		}
		for _, run := range page.Runs {
			twins.ids[likeness(run)] = run.ID
		}
		if filter.Cursor = page.Next; page.Next == "" {
			break
		}
	}
	return twins, nil
}

// Of returns the id of a stored run that is the same game.
func (t Twins) Of(run Run) (id string, found bool) {
	id, found = t.ids[likeness(run)]
	return id, found
}

func likeness(run Run) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d %s", run.Name, run.Subject, run.Players, run.Steps, run.Result))
}
