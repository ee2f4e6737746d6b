package daemon

import (
	"context"
	"crypto/subtle"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"xfile"
	"xfile/internal/front/cli"
	"xfile/internal/front/mcpserver"
	"xfile/internal/front/web"
)

// ServeBoard passes each connection on to the shared process, as the other commands do
// their streams. So the board has that graph, and outlives that process.
func (b *backend) ServeBoard(ctx context.Context, listener net.Listener, target cli.Target, tools cli.Tools, board cli.Board) {
	greeting := hello{Purpose: forHTTP, Request: cli.Request{Target: target}, Tools: tools, Board: &board}
	own := sync.OnceValue(func() *host { return b.ownHost(true) })
	var serving sync.WaitGroup
	defer serving.Wait()
	for conn := range connections(ctx, listener) {
		serving.Go(func() {
			defer func() { _ = conn.Close() }()
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			if shared, err := b.dialOrStart(greeting); err == nil {
				relay(conn, shared)
			} else {
				own().serveHTTP(&greeting, conn)
			}
		})
	}
}

// relay copies both ways until the server has closed.
func relay(client net.Conn, shared *connection) {
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		_, _ = io.Copy(shared, client)
		_ = shared.CloseWrite()
		_, _ = io.Copy(io.Discard, client) // closing with unread bytes would reset the connection, and lose a refusal
	}()
	_, _ = io.Copy(client, shared)
	_ = shared.Close()
	if tcp, ok := client.(*net.TCPConn); ok {
		_ = tcp.CloseWrite()
	}
	_ = client.SetReadDeadline(time.Now().Add(time.Second))
	<-sent
}

// serveHTTP answers the requests of one connection.
func (h *host) serveHTTP(greeting *hello, conn net.Conn) {
	client := h.clientAtHome(greeting.Target)
	defer client.Access.Close()
	mcp := sync.OnceValue(func() http.Handler {
		return mcpserver.Handler(client, mcpserver.Options{Sets: greeting.Sets, Version: xfile.Version})
	})
	only := &singleListener{conn: conn, closed: make(chan struct{})}
	server := &http.Server{
		Handler: web.Handler(client, web.Options{Token: greeting.Board.Token, Port: greeting.Board.Port, User: greeting.User,
			Redeem: func(ticket string) bool { return h.redeem(greeting.Board, ticket) },
			MCP:    http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { mcp().ServeHTTP(w, r) })}),
		ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: web.MaxHeader, ErrorLog: log.Default(),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				close(only.closed)
			}
		},
	}
	_ = server.Serve(only) // it ends with the connection
}

// redeem reports a board's ticket that is still good, and uses it up.
func (h *host) redeem(board *cli.Board, ticket string) bool {
	if subtle.ConstantTimeCompare([]byte(ticket), []byte(board.Ticket)) != 1 || time.Now().After(board.TicketEnd) {
		return false
	}
	_, wasUsed := h.usedTickets.LoadOrStore(ticket, true)
	return !wasUsed
}

// singleListener has one connection, and is closed when that is.
type singleListener struct {
	conn    net.Conn
	isTaken bool
	closed  chan struct{}
}

func (l *singleListener) Accept() (net.Conn, error) {
	if !l.isTaken {
		l.isTaken = true
		return l.conn, nil
	}
	<-l.closed
	return nil, net.ErrClosed
}

func (l *singleListener) Close() error   { return nil }
func (l *singleListener) Addr() net.Addr { return l.conn.LocalAddr() }
