package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"towpath/solver"
	"towpath/solver/punter"
	"towpath/solver/punter/game"
	"towpath/solver/punter/maps"
	"towpath/web/internal/pages"
)

// firstMap is what the match form offers when no map is named.
const firstMap = "riverside"

func (s *server) mapsPage(c echo.Context) error {
	return render(c, http.StatusOK, pages.Maps(s.Punter.Maps.List(), s.Punter.Maps.Damaged(), maps.Kinds()))
}

func mapName(c echo.Context) string {
	if plain, err := url.PathUnescape(c.Param("name")); err == nil {
		return plain
	}
	return c.Param("name")
}

func (s *server) namedMap(c echo.Context) (*maps.Map, error) {
	board, err := s.Punter.Maps.Named(mapName(c))
	if err != nil {
		return nil, echo.NewHTTPError(http.StatusNotFound, err.Error())
	}
	return board, nil
}

func (s *server) mapThumbnail(c echo.Context) error {
	board, err := s.namedMap(c)
	if err != nil {
		return err
	}
	return s.fixedPicture(c, board.Hash(), func(context.Context) (solver.Sketch, error) { return punter.SketchMap(board), nil })
}

func (s *server) mapFile(c echo.Context) error {
	board, err := s.namedMap(c)
	if err != nil {
		return err
	}
	attach(c, maps.NameOf(c.Param("name"))+".json")
	return c.JSONBlob(http.StatusOK, board.JSON())
}

// generateMap draws a new map and keeps it with the uploaded ones.
func (s *server) generateMap(c echo.Context) error {
	form := formOptions(c)
	rivers, err := form.Int("rivers", 400, 1, game.MaxRivers)
	if err != nil {
		return err
	}
	mines, err := form.Int("mines", maps.UsualMines(rivers), 0, game.MaxMines)
	if err != nil {
		return err
	}
	seed, err := form.Seed()
	if err != nil {
		return err
	}
	entry, err := through(c.Request().Context(), s.heavy, func() (maps.Entry, error) {
		board, err := maps.Generate(form.Option("kind"), rivers, mines, seed)
		if err != nil {
			return maps.Entry{}, err
		}
		return s.Punter.Maps.Save(fmt.Sprintf("%s-%d-%d.json", form.Option("kind"), rivers, seed), board)
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, map[string]any{"map": entry, "next": pages.MatchPath(entry.Name)})
}

func (s *server) removeMap(c echo.Context) error {
	if _, err := s.namedMap(c); err != nil {
		return err
	}
	if err := s.Punter.Maps.Remove(mapName(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// matchPage is the form for one game, with sensible seats filled in.
func (s *server) matchPage(c echo.Context) error {
	name := c.QueryParam("map")
	if name == "" {
		name = firstMap
	}
	board, err := s.Punter.Maps.Named(name)
	if err != nil {
		return echo.NewHTTPError(http.StatusNotFound, err.Error())
	}
	form := pages.MatchData{Maps: s.Punter.Maps.List(), Seats: punter.DefaultBots(board.Seats()), Remarks: board.Remarks}
	// One map may be in the library under several names.
	for _, entry := range form.Maps {
		if entry.Hash == board.Hash() && (form.Map.Name == "" || entry.Name == name) {
			form.Map = entry
		}
	}
	if form.Bots, err = s.botNames(); err != nil {
		return err
	}
	for seat, bot := range c.QueryParams()["bot"] {
		if seat < len(form.Seats) && (slices.Contains(form.Bots, bot) || bot == punter.Human || bot == punter.Remote) {
			form.Seats[seat] = bot
		}
	}
	return render(c, http.StatusOK, pages.Match(form))
}
