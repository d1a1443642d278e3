package main

import (
	"os"

	"towpath/solver/input"
	"towpath/solver/punter/maps"
)

// mapsFlag names the user's own folder of maps.
type mapsFlag struct {
	Maps string `help:"A folder of Lambda Punter maps, such as the contest's." placeholder:"DIR"`
}

// library holds the built-in maps, those in --maps, and those uploaded to a
// data folder's uploads, which may be empty.
func (f mapsFlag) library(uploads string) (*maps.Library, error) {
	if f.Maps != "" {
		if _, err := os.ReadDir(f.Maps); err != nil {
			return nil, input.Errorf(0, "--maps must be a folder of maps: %v", err)
		}
	}
	return maps.NewLibrary(f.Maps, uploads), nil
}
