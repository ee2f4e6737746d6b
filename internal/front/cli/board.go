package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"xfile/internal/base/fault"
	"xfile/internal/ops"
)

// Board says how one is reached.
type Board struct {
	Token string
	Port  int
	// Ticket stands for the token once, until TicketEnd. It is for the browser's command line, which other users can read.
	Ticket    string
	TicketEnd time.Time
}

const (
	// usualPort lets a browser keep its preferences, which are by port.
	usualPort     = 7345
	tokenVariable = "XFILE_BOARD_TOKEN"
	ticketLife    = 2 * time.Minute
)

func (a *app) board() *cobra.Command {
	var board Board
	var tools Tools
	command := &cobra.Command{
		Use:   "board",
		Short: "Serve the task board, the JSON API and MCP on this machine's loopback",
		Args:  cobra.NoArgs,
		Long: "Serve the task board, the JSON API and MCP on this machine's loopback, until interrupted.\n" +
			"The link that it prints has a token, which is new each time unless " + tokenVariable + " sets one.",
	}
	port := command.Flags().Uint16("port", 0, fmt.Sprintf("listen on port `N`; 0 takes any (default: %d if it is free)", usualPort))
	noOpen := command.Flags().Bool("no-open", false, "do not open a browser")
	sets := command.Flags().String("tools", strings.Join(ops.DefaultSets, ","), "the tool `sets` to list at /mcp: "+toolSetChoices())
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		tools.Sets, err = ops.ParseSets(*sets)
		if err != nil {
			return err
		}
		board.Token, err = boardToken()
		return err
	}
	command.RunE = runs(func(command *cobra.Command, _ []string) error {
		target, err := targetOf(a.roots...)
		if err != nil {
			return err
		}
		_ = os.Unsetenv(tokenVariable) // the programs that the board starts have no business with it
		target.Env = os.Environ()
		listener, err := listen(int(*port), command.Flags().Changed("port"))
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		board.Port = listener.Addr().(*net.TCPAddr).Port
		link := fmt.Sprintf("http://%s/?token=", listener.Addr())
		newPrinter(command.OutOrStdout()).line("%s", link+board.Token)
		if !*noOpen {
			board.Ticket = rand.Text()
			board.TicketEnd = time.Now().Add(ticketLife)
			go openBrowser(link+board.Ticket, newPrinter(command.ErrOrStderr()))
		}
		a.backend.ServeBoard(ctx, listener, target, tools, board)
		return nil
	})
	return command
}

func boardToken() (string, error) {
	token := cmp.Or(os.Getenv(tokenVariable), rand.Text())
	if !regexp.MustCompile(`^[\w.~-]{16,200}$`).MatchString(token) {
		return "", fmt.Errorf("%s must have 16 to 200 letters, digits or any of -_.~", tokenVariable)
	}
	return token, nil
}

func listen(port int, isChosen bool) (net.Listener, error) {
	on := func(port int) (net.Listener, error) { return net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port)) }
	if !isChosen {
		if listener, err := on(usualPort); err == nil {
			return listener, nil
		}
	}
	listener, err := on(port)
	if err != nil {
		return nil, fault.New(fault.Unavailable, "the board cannot start: %v", err).
			Suggest("Choose another port with --port, or leave that out.")
	}
	return listener, nil
}

func openBrowser(link string, errors *printer) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if browser.OpenURL(link) != nil {
		errors.line("No browser could be started. Open the link above.")
	}
}
