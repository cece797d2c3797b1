// Package shim is the provider that Terraform launches: a protocol 5 server
// that forwards every call to upstream, passes Plan, Read and Apply of Cloud Run
// resources through the rules, and applies ignore lists to the plans of other types.
package shim

import (
	"io"
	"math"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/upstream"
)

// startTimeout is as long as Terraform itself waits for a provider.
const startTimeout = time.Minute

// Launched reports whether Terraform started this process as a provider.
func Launched() bool {
	return os.Getenv(upstream.Handshake.MagicCookieKey) == upstream.Handshake.MagicCookieValue
}

// Serve answers Terraform until it is done or gone. The name that the program
// was launched by says which upstream it wraps.
func Serve(argv0 string) {
	if os.Getenv("GOGC") == "" {
		// The heap is small and short-lived, so the default would collect it over and over.
		debug.SetGCPercent(300)
	}
	// go-plugin is about to replace os.Stderr, and Terraform looks for logs and
	// panics in the real one.
	newServer(argv0, os.Stderr, startTimeout).serve()
}

// A server stands in front of upstream for one provider configuration.
type server struct {
	log      hclog.Logger
	upstream func() (*child, error)
	// environment holds the settings of the environment.
	environment func() (settings.Settings, error)
	// configured is nil until Terraform has configured the provider.
	configured atomic.Pointer[configuration]
	schema     schemas
	written    writtenConfigs
	existing   existingObjects
	hits       *hitLog
	writer     writer

	validations validations
	newAnswers  newAnswers
}

// A child is upstream's process with its cache.
type child struct {
	*upstream.Process
	cache *upstream.Cache
}

func newServer(argv0 string, stderr io.Writer, timeout time.Duration) *server {
	s := &server{
		log:         hclog.New(&hclog.LoggerOptions{Name: "runshim", Level: hclog.Debug, Output: stderr, JSONFormat: true}),
		hits:        newHitLog(),
		environment: sync.OnceValues(func() (settings.Settings, error) { return settings.Load(".") }),
	}
	s.writer.stderr = stderr
	s.upstream = sync.OnceValues(func() (*child, error) {
		binary, err := locate.Upstream(".", argv0)
		if err != nil {
			return nil, err
		}
		s.log.Debug("runshim has found upstream", "binary", binary)
		cache := upstream.OpenCache(binary)
		// Only what init has installed is known by its stamps. A binary that a variable names is read each time.
		if os.Getenv(locate.ProviderOf(argv0).Variable()) == "" {
			cache.RememberKey()
		}
		return &child{upstream.Prepare(binary, os.Environ(), stderr, timeout), cache}, nil
	})
	return s
}

func (s *server) serve() {
	// Upstream is found and verified, and its schema read, while Terraform shakes hands with runshim.
	go func() {
		if child, err := s.upstream(); err == nil {
			s.preloadSchema(child.cache)
		}
	}()

	closeOnce := sync.OnceFunc(s.close)
	defer closeOnce()
	go func(parent int) {
		awaitExit(parent)
		closeOnce()
		os.Exit(1)
	}(os.Getppid())

	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: upstream.Handshake,
		Plugins:         upstream.Plugins,
		Logger:          s.log,
		GRPCServer: func(opts []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(opts,
				grpc.UnknownServiceHandler(s.handle),
				grpc.ForceServerCodecV2(frameCodec),
				grpc.MaxRecvMsgSize(math.MaxInt32),
				grpc.MaxSendMsgSize(math.MaxInt32),
				grpc.InitialWindowSize(upstream.Window),
				grpc.InitialConnWindowSize(upstream.Window),
			)...)
		},
	})
}

func (s *server) close() {
	s.writer.close()
	if child, err := s.upstream(); err == nil {
		child.Close()
		if err := s.newAnswers.storeIn(child.cache); err != nil {
			s.log.Debug("runshim cannot cache upstream's answers", "error", err)
		}
	}
	s.schema.storing.Wait()
}
