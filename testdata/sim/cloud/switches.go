package cloud

import (
	"flag"
	"fmt"
	"strings"
	"time"
)

// Switches choose between behaviours that the live service leaves unknown or that sources disagree on.
type Switches struct {
	RateWindow        time.Duration
	PollLimit         int
	HideRateHeaders   bool
	Latency           time.Duration
	Processing        time.Duration
	Moderation        time.Duration
	OperationLifetime time.Duration

	LongEnums       bool
	DoneWhenPending bool
	ErrorInResponse bool
	OmitRevision    bool
	NameLimitBytes  bool
	MaxBytes        int
	LargeVideo      bool
	DedupOlder      bool
	Updatable       string
	Archivable      string
	AudioQuota      int

	BadKeyStatus   int
	ReadOnlyKey    bool
	UserModerated  bool
	StrictCreators bool
	Universes      string
}

func defaultSwitches() Switches {
	return Switches{
		RateWindow:   time.Minute,
		PollLimit:    300,
		Processing:   200 * time.Millisecond,
		Moderation:   2 * time.Second,
		MaxBytes:     20_000_000,
		Updatable:    "Model,Image",
		Archivable:   "Decal,Audio,Video",
		AudioQuota:   100,
		BadKeyStatus: 401,
	}
}

func (s *Switches) declare(f *flag.FlagSet) {
	f.DurationVar(&s.RateWindow, "rate-window", s.RateWindow, "the span that the per-minute limits apply to")
	f.IntVar(&s.PollLimit, "poll-limit", s.PollLimit, "operation reads in a window; the spec says both 300 and 100")
	f.BoolVar(&s.HideRateHeaders, "hide-rate-headers", s.HideRateHeaders, "send no rate headers, as with a hidden limit")
	f.DurationVar(&s.Latency, "latency", s.Latency, "delay between acting on a request and replying")
	f.DurationVar(&s.Processing, "processing", s.Processing, "how long an operation stays pending")
	f.DurationVar(&s.Moderation, "moderation", s.Moderation, "how long a new version stays in review")
	f.DurationVar(&s.OperationLifetime, "operation-lifetime", s.OperationLifetime, "forget operations after this long; 0 keeps them")
	f.BoolVar(&s.LongEnums, "long-enums", s.LongEnums, "reply with ASSET_TYPE_DECAL and MODERATION_STATE_APPROVED")
	f.BoolVar(&s.DoneWhenPending, "done-when-pending", s.DoneWhenPending, "send done:false instead of leaving it out")
	f.BoolVar(&s.ErrorInResponse, "error-in-response", s.ErrorInResponse, "put a failed operation's error inside its response")
	f.BoolVar(&s.OmitRevision, "omit-revision", s.OmitRevision, "leave out the revision fields")
	f.BoolVar(&s.NameLimitBytes, "name-limit-bytes", s.NameLimitBytes, "count a name's 50 in bytes, not code points")
	f.IntVar(&s.MaxBytes, "max-bytes", s.MaxBytes, "the largest file; 20 MB may also mean 20971520")
	f.BoolVar(&s.LargeVideo, "large-video", s.LargeVideo, "let video exceed -max-bytes")
	f.BoolVar(&s.DedupOlder, "dedup-older", s.DedupOlder, "also ignore an update whose bytes match an older version")
	f.StringVar(&s.Updatable, "updatable", s.Updatable, "types that accept new content")
	f.StringVar(&s.Archivable, "archivable", s.Archivable, "types that can be archived")
	f.IntVar(&s.AudioQuota, "audio-quota", s.AudioQuota, "audio uploads allowed")
	f.IntVar(&s.BadKeyStatus, "bad-key-status", s.BadKeyStatus, "HTTP status for an invalid or expired key")
	f.BoolVar(&s.ReadOnlyKey, "read-only-key", s.ReadOnlyKey, "keys lack asset:write")
	f.BoolVar(&s.UserModerated, "user-moderated", s.UserModerated, "the key's owner is moderated")
	f.BoolVar(&s.StrictCreators, "strict-creators", s.StrictCreators, "accept only the key's owner and their group as creator")
	f.StringVar(&s.Universes, "universes", s.Universes, "`place=universe,…`; when given, no other place exists")
}

// apply sets switches by their flag names.
func (s *Switches) apply(values map[string]any) error {
	flags := flag.NewFlagSet("switches", flag.ContinueOnError)
	s.declare(flags)
	for name, value := range values {
		if err := flags.Set(name, fmt.Sprint(value)); err != nil {
			return err
		}
	}
	return nil
}

func listed(list, name string) bool {
	return strings.Contains(","+list+",", ","+name+",")
}
