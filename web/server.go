// Package web is the dashboard's HTTP side: pages, the JSON API and websockets.
// docs/api.md lists the routes.
package web

import (
	"net/http"
	"net/url"
	"sync"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"towpath/logs/store"
	"towpath/solver"
	"towpath/solver/arena"
	"towpath/solver/arena/roster"
	"towpath/solver/punter"
	"towpath/solver/queue"
	"towpath/web/internal/assets"
)

// Config is what the dashboard serves, and to whom.
type Config struct {
	Store    *store.Store
	Queue    *queue.Queue
	Problems solver.Catalogue
	// Punter is the game among the problems, which has pages of its own.
	Punter punter.Problem
	Roster *roster.Roster
	Arena  *arena.Arena

	// Token, unless empty, is needed for everything but reading a run by its link.
	Token string
	// BaseURL is where teammates reach the dashboard. If nil, links use the request's host.
	BaseURL *url.URL
	// Hosts are the names, beside loopback and BaseURL's, that requests may use.
	Hosts []string
	// AnyAddress admits every IP address as a host, for a server that listens beyond loopback.
	AnyAddress bool
	// AllowBotUploads lets the token's holders add programs, which run with the server's rights.
	AllowBotUploads bool
}

type server struct {
	Config
	sockets *socketPool
	// Each kind of costly work has its own gate, so that a slow one holds up no other.
	uploads, drawing, explaining, reviewing, heavy, visitorDownloads gate

	recentGames gameCache
	// pictures holds the PNGs of examples and maps.
	pictures sync.Map
}

// New returns the dashboard. Its websockets end with their request's context.
func New(config Config) http.Handler {
	s := &server{
		Config: config, sockets: newSocketPool(config.BaseURL),
		heavy: newGate(2), uploads: newGate(8), visitorDownloads: newGate(4),
		drawing: newGate(1), explaining: newGate(2), reviewing: newGate(1),
	}
	s.sockets.isMember = s.isMember
	go assets.Prepare(s.Punter.Info().Name)
	e := echo.New()
	e.HTTPErrorHandler = s.showError
	e.Use(logRequests, middleware.RecoverWithConfig(middleware.RecoverConfig{DisablePrintStack: true, LogErrorFunc: logPanic}))
	e.Use(limitStalls, s.protect, s.refuseForeignHosts, s.refuseCrossSite(), s.acceptSignInLink)

	s.routeOpen(routes{echo: e})
	s.routeMembers(routes{echo: e, guards: []echo.MiddlewareFunc{s.requireToken}})
	return e
}

// routes adds handlers behind the same guards.
type routes struct {
	echo   *echo.Echo
	guards []echo.MiddlewareFunc
}

func (r routes) get(path string, handler echo.HandlerFunc) {
	r.echo.Match([]string{http.MethodGet, http.MethodHead}, path, handler, r.guards...)
}

func (r routes) post(path string, handler echo.HandlerFunc) { r.add(http.MethodPost, path, handler) }

// add takes a small body: a form or a little JSON.
func (r routes) add(method, path string, handler echo.HandlerFunc) {
	r.echo.Add(method, path, middleware.BodyLimit("1M")(handler), r.guards...)
}

// upload takes a body of any size, which the handler must bound.
func (r routes) upload(path string, handler echo.HandlerFunc) {
	r.echo.POST(path, handler, r.guards...)
}

// routeOpen adds what needs no token: a run's link is the right to read it.
func (s *server) routeOpen(r routes) {
	r.get("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	r.get("/static/*", func(c echo.Context) error { return assets.Serve(c.Response(), c.Request(), c.Param("*")) })
	r.get("/favicon.ico", func(c echo.Context) error { return assets.Serve(c.Response(), c.Request(), "icon.svg") })
	r.get("/signin", s.signInPage)
	r.post("/signin", s.signIn)

	r.get("/runs/:id", s.runPage)
	r.get("/runs/:id/compare/:other", s.comparePage)
	r.get("/runs/:id/log.jsonl", s.rationed(s.runLog))
	r.get("/runs/:id/ws", s.followRun)
	r.get("/runs/:id/replay.html", s.rationed(s.runExport))
	r.get("/runs/:id/thumbnail.png", s.runThumbnail)
	r.get("/runs/:id/preview.png", s.runPreview)
	r.get("/runs/:id/comments/ws", s.followComments)
	r.get("/api/runs/:id", s.getRun)
	r.get("/api/runs/:id/comments", s.listComments)
	r.get("/api/runs/:id/review", s.reviewGame)
}

// routeMembers adds what lists, changes or computes.
func (s *server) routeMembers(r routes) {
	r.get("/", s.homePage)
	r.get("/runs", s.runsPage)
	r.get("/changes/ws", s.followChanges)
	r.get("/examples/:problem/:name/thumbnail.png", s.exampleThumbnail)
	r.get("/api/runs", s.listRuns)
	r.upload("/api/runs", s.createRuns)
	r.post("/api/recognise", s.recognise)
	r.add(http.MethodPatch, "/api/runs/:id", s.changeRun)
	r.add(http.MethodDelete, "/api/runs/:id", s.deleteRun)
	r.post("/api/runs/:id/cancel", s.cancelRun)
	r.post("/api/runs/:id/again", s.runAgain)
	r.post("/api/runs/:id/comments", s.addComment)
	r.add(http.MethodDelete, "/api/runs/:id/comments/:comment", s.deleteComment)

	r.get("/play", s.matchPage)
	r.get("/maps", s.mapsPage)
	r.get("/maps/:name/thumbnail.png", s.mapThumbnail)
	r.get("/maps/:name/map.json", s.mapFile)
	r.post("/api/maps", s.generateMap)
	r.add(http.MethodDelete, "/api/maps/:name", s.removeMap)
	r.get("/bots", s.botsPage)
	r.get("/methods/:set", s.methodsPage)

	r.get("/runs/:id/punttv.json", s.exportPuntTV)
	r.post("/api/runs/:id/prompt", s.exportPrompt)
	r.get("/api/runs/:id/explain/:what", s.explainPosition)
	r.post("/api/runs/:id/ask", s.askBot)
	r.post("/api/runs/:id/fork", s.forkGame)
	r.get("/api/runs/:id/table", s.getTable)
	r.post("/api/runs/:id/move", s.playMove)

	r.get("/api/workers/join", s.inviteWorker)
	s.routeArena(r)
}

func render(c echo.Context, status int, page templ.Component) error {
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMETextHTMLCharsetUTF8)
	c.Response().WriteHeader(status)
	return page.Render(c.Request().Context(), c.Response())
}

// inviteWorker tells a worker that has the token how to reach the queue.
func (s *server) inviteWorker(c echo.Context) error {
	invitation, err := s.Queue.Invite()
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, invitation)
}
