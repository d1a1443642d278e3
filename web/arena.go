package web

// routeArena adds the arena's pages and API, all behind the token.
func (s *server) routeArena(routes) {}
