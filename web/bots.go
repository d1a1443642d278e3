package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"towpath/solver/punter/bots"
	"towpath/web/internal/pages"
)

func (s *server) botsPage(c echo.Context) error {
	added, err := s.Roster.List()
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, pages.Bots(added, bots.Kinds()))
}

// botNames lists the roster, and then the built-in bots.
func (s *server) botNames() ([]string, error) {
	added, err := s.Roster.List()
	var names []string
	for _, bot := range added {
		names = append(names, bot.Name)
	}
	return append(names, bots.Names()...), err
}
