package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"towpath/logs/store"
	"towpath/web/internal/pages"
)

// methodsPage sets the runs of one comparison side by side.
func (s *server) methodsPage(c echo.Context) error {
	const most = 17
	if !store.ValidID(c.Param("set")) {
		return echo.ErrNotFound
	}
	page, err := s.Store.List(store.Filter{Set: c.Param("set"), Oldest: true, Limit: most})
	if err != nil {
		return err
	}
	if len(page.Runs) == 0 {
		return echo.ErrNotFound
	}
	return render(c, http.StatusOK, pages.Methods(page.Runs))
}
