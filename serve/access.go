package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
)

// authorize returns an error if the request of c is not allowed.
func (s *Server) authorize(c *requestContext) error {
	switch {
	case s.options.Token != "":
		if !s.hasToken(c.r) {
			c.w.Header().Set("WWW-Authenticate", "Bearer")
			return statusErrorf(http.StatusUnauthorized,
				`the header Authorization is missing or wrong; send "Authorization: Bearer TOKEN"`)
		}
	case s.options.NoAuth:
	case isRemote(c.r.RemoteAddr):
		return newForbiddenError(remotePeer, "this server has no token, so it accepts requests only from its own machine")
	case !isLocalHost(c.r.Host):
		return newForbiddenError(foreignHost, "this server has no token, so the header Host must be localhost or an IP address")
	}
	return nil
}

func newForbiddenError(code diagnostic.Code, message string) error {
	const token, noAuth diagnostic.Option = "serve.Options.Token", "serve.Options.NoAuth"
	cause := diagnostic.Errorf(code, "%s", message).WithRemedy("set %s or %s", token, noAuth)
	return &statusError{status: http.StatusForbidden, cause: cause}
}

// hasToken compares hashes, so that the time it takes tells nothing of the token, or of its length.
func (s *Server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], s.token[:]) == 1
}

// isRemote reports whether a peer is on another machine. That of a Unix socket has no IP address.
func isRemote(address string) bool {
	peer, err := netip.ParseAddrPort(address)
	return err == nil && !peer.Addr().IsLoopback()
}

// isLocalHost refuses the names that a web page can point at this machine, to read the
// server's answers as its own (DNS rebinding). An address cannot be pointed anywhere, and only
// HTTP/1.0, which no browser speaks, has no host.
func isLocalHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if host == "" || strings.EqualFold(name, "localhost") {
		return true
	}
	_, err := netip.ParseAddr(name)
	return err == nil
}
