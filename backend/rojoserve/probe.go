package rojoserve

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/shamaton/msgpack/v3"

	"studio-sidecar/backend/project"
)

const probeLimit = 2 * time.Second

// identity is Rojo's answer to GET /api/rojo.
type identity struct {
	ServerVersion string `json:"serverVersion" msgpack:"serverVersion"`
	ProjectName   string `json:"projectName" msgpack:"projectName"`
}

// addressOf is where the file's server can be asked. It is always on this computer, whatever the file says.
func addressOf(file project.RojoFile) string {
	host := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	if file.Content != nil {
		if named, err := netip.ParseAddr(file.Content.ServeAddress); err == nil && isOwn(named) {
			host = named
		}
	}
	return netip.AddrPortFrom(host, uint16(file.ServePort())).String()
}

func isOwn(address netip.Addr) bool {
	own, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(own, func(a net.Addr) bool { return strings.HasPrefix(a.String(), address.String()+"/") })
}

// probe reports whether anything listens at the address. The identity is empty unless it is Rojo.
func probe(ctx context.Context, address string) (found identity, listening bool) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/api/rojo", nil)
	if err != nil {
		return found, false
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		failure, ok := errors.AsType[*net.OpError](err)
		return found, !ok || failure.Op != "dial"
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	// From 7.7 on, Rojo answers in MessagePack whatever is asked for.
	decode := json.Unmarshal
	if strings.Contains(response.Header.Get("Content-Type"), "msgpack") {
		decode = msgpack.Unmarshal
	}
	if response.StatusCode != http.StatusOK || decode(body, &found) != nil {
		return identity{}, true
	}
	return found, true
}
