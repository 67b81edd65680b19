// Package assets offers uploads, and everything about uploaded assets, to agents and to the person.
package assets

import (
	"context"
	"log/slog"
	"slices"

	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/assets/creators"
	"studio-sidecar/backend/assets/foldersync"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/picture"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/assets/review"
	"studio-sidecar/backend/assets/uploadroot"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
	"studio-sidecar/platform/notify"
)

// Options are what the service needs from the rest of the product.
type Options struct {
	Dir      statedir.Dir
	DB       *store.DB
	Bus      *events.Bus
	Cloud    *opencloud.Client
	Keys     *apikey.Service
	Settings *settings.Service
	// Callers lists who is connected.
	Callers func() []catalog.Caller
}

// Service offers the operations.
type Service struct {
	Options
	library  *library.Library
	queue    *queue.Queue
	creators *creators.Directory
	pictures *picture.Workshop
	syncer   *foldersync.Syncer
	watcher  *foldersync.Watcher
}

// Open loads the library and the queue.
func Open(options Options) (s *Service, err error) {
	s = &Service{
		Options:  options,
		library:  library.New(options.DB, options.Bus),
		creators: creators.New(options.DB, options.Cloud, options.Keys),
		pictures: picture.NewWorkshop(),
		watcher:  &foldersync.Watcher{Bus: options.Bus, Notify: options.tell},
	}
	s.queue, err = queue.Open(queue.Options{
		Dir: options.Dir, DB: options.DB, Bus: options.Bus, Cloud: options.Cloud, Library: s.library, Pictures: s.pictures, Notify: options.tell,
	})
	s.syncer = &foldersync.Syncer{Library: s.library, Queue: s.queue}
	options.Keys.OnRemove = s.queue.WithdrawKey
	return s, err
}

// tell shows a notification. Where that fails there is no desktop, and nobody to tell.
func (o Options) tell(title, body string) {
	if !o.Settings.Current().Notifications {
		return
	}
	go func() { _ = notify.Send(context.Background(), title, body) }()
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return slices.Concat(s.uploadTools(), s.manageTools(), s.sendOperations(), s.batchOperations(), s.libraryOperations(), s.syncOperations())
}

// Run gives waiting rows their key whenever it may have turned up: in the keychain, or with a connection.
func (s *Service) Run(ctx context.Context) {
	defer s.queue.Close()
	defer s.watcher.Stop("")
	for ctx.Err() == nil {
		changes := s.Bus.Follow(ctx, apikey.Topic, connections.Topic)
		s.offerKeys(ctx, true)
		for event := range changes {
			s.offerKeys(ctx, event.Topic == apikey.Topic)
		}
	}
}

// offerKeys reads the keychain only when told to, because a locked one puts up a prompt each time.
func (s *Service) offerKeys(ctx context.Context, stored bool) {
	callers := slices.DeleteFunc(s.Callers(), func(caller catalog.Caller) bool { return caller.Env[apikey.Variable] == "" })
	if stored {
		callers = append(callers, catalog.Caller{})
	}
	if len(callers) == 0 || !s.queue.NeedsKeys() {
		return
	}
	for _, caller := range callers {
		if key, err := s.Keys.For(ctx, caller); err == nil {
			if err := s.queue.OfferKey(key); err != nil {
				slog.Error("uploads not resumed", "error", err)
			}
		}
	}
}

// Busy reports whether uploads are under way, or a folder is watched.
func (s *Service) Busy() bool { return s.queue.Busy() || len(s.watcher.List()) > 0 }

func (s *Service) roots(caller catalog.Caller) uploadroot.Roots {
	return uploadroot.For(caller, s.Settings.Current().UploadRoots)
}

func (s *Service) bleeds() bool { return s.Settings.Current().AlphaBleed }

// session is for a request outside the queue. Its pauses show as the call's progress.
func (s *Service) session(ctx context.Context, call *catalog.Call) (opencloud.Session, error) {
	key, err := s.Keys.For(ctx, call.Caller)
	session := s.Cloud.With(key)
	session.OnWait = func(wait opencloud.Wait) {
		call.Report(catalog.Progress{Text: "Waiting until " + wait.Until.Format("15:04:05") + ". " + wait.Reason})
	}
	return session, err
}

func (s *Service) preview(ctx context.Context, jobs []queue.Job) catalog.Preview {
	return review.Preview(jobs, func(creator opencloud.Creator) string { return s.creators.Describe(ctx, creator) })
}
