package web

import (
	"errors"
	"math/rand/v2"
	"net/http"

	"github.com/labstack/echo/v4"

	"towpath/logs/store"
	"towpath/solver/arena"
	"towpath/solver/arena/plan"
	"towpath/solver/input"
	"towpath/web/internal/pages"
)

// routeArena adds the arena's pages and API, all behind the token.
func (s *server) routeArena(r routes) {
	r.get("/arena", s.arenaPage)
	r.get("/arena/new", s.newTournamentPage)
	r.get("/arena/:id", s.withTournament(s.tournamentPage))
	r.get("/arena/:id/ws", s.withTournament(s.followTournament))
	r.get("/workers", s.workersPage)

	const one = "/api/tournaments/:id"
	r.get("/api/tournaments", s.listTournaments)
	r.upload("/api/tournaments", s.startTournament)
	r.upload("/api/tournaments/preview", s.previewTournament)
	r.get(one, s.withTournament(getTournament))
	r.add(http.MethodDelete, one, s.withTournament(deleteTournament))
	r.post(one+"/pause", s.control((*arena.Tournament).Pause))
	r.post(one+"/resume", s.control((*arena.Tournament).Resume))
	r.post(one+"/cancel", s.control((*arena.Tournament).Cancel))
	r.post(one+"/bots", s.withTournament(joinTournament))
	r.get(one+"/leaderboard", s.withTournament(getLeaderboard))
	r.get(one+"/games", s.withTournament(listGames))
	r.get(one+"/duel", s.withTournament(getDuel))
	r.get(one+"/:file", s.withTournament(exportTournament))

	r.get("/api/workers", func(c echo.Context) error { return c.JSON(http.StatusOK, echo.Map{"workers": s.Queue.Workers()}) })
	r.get("/api/bots", s.listBots)
	r.upload("/api/bots", s.receiveBot)
	r.add(http.MethodDelete, "/api/bots/:name", s.removeBot)
}

// withTournament finds the route's tournament. Whoever has the token may read what is wrong with its files.
func (s *server) withTournament(handle func(echo.Context, *arena.Tournament) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		t, err := s.Arena.Get(c.Param("id"))
		if err == nil {
			err = handle(c, t)
		}
		if errors.Is(err, arena.ErrNotFound) {
			return echo.ErrNotFound
		}
		if status, _ := explain(err); err != nil && status == http.StatusInternalServerError {
			return echo.NewHTTPError(status, store.Cause(err))
		}
		return err
	}
}

// tournaments lists them with the leaders of those that are playing brought up to date.
func (s *server) tournaments() ([]arena.Status, []arena.Group, error) {
	list := s.Arena.List()
	for i, status := range list {
		if t, err := s.Arena.Get(status.ID); err == nil && status.State == arena.Running {
			_, _ = t.Report() // A failure pauses the tournament, and its status then says why.
			list[i] = t.Status()
		}
	}
	groups, err := s.Arena.Groups()
	return list, groups, err
}

func (s *server) arenaPage(c echo.Context) error {
	if query := c.QueryParams(); query.Has("bot") || query.Has("map") {
		return c.Redirect(http.StatusFound, "/arena/new?"+query.Encode())
	}
	list, groups, err := s.tournaments()
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, pages.Arena(pages.ArenaData{Tournaments: list, Groups: groups, Slots: s.Queue.Slots()}))
}

func (s *server) newTournamentPage(c echo.Context) error {
	names, err := s.botNames()
	if err != nil {
		return err
	}
	form := pages.TournamentForm{Bots: names, Maps: s.Punter.Maps.List(), Seed: rand.Uint32()}
	if id := c.QueryParam("from"); id != "" {
		t, err := s.Arena.Get(id)
		if err != nil {
			return echo.ErrNotFound
		}
		form.TOML = t.TOML()
	}
	if err := form.Plan.Apply(c.QueryParams()); err != nil {
		return err
	}
	if len(form.Plan.Bots) > plan.MaxBots {
		return input.Errorf(0, "a tournament takes up to %d bots", plan.MaxBots)
	}
	form.Suggest()
	return render(c, http.StatusOK, pages.NewTournament(form))
}

func (s *server) tournamentPage(c echo.Context, t *arena.Tournament) error {
	update, err := s.tournamentUpdate(t)
	if err != nil {
		return err
	}
	names, err := s.botNames()
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, pages.Tournament(update.Status, update, names))
}

func (s *server) workersPage(c echo.Context) error {
	return render(c, http.StatusOK, pages.Workers(s.Queue.Workers(), s.address(c, ""), s.Queue.WorkersURL() != ""))
}
