// Package status answers "how is Studio Sidecar set up?" without touching Studio or Roblox.
package status

import (
	"cmp"
	"context"

	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/assets/creators"
	"studio-sidecar/backend/assets/uploadroot"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/version"
)

// Status is the set-up as one connection sees it.
type Status struct {
	Version                  string           `json:"version"`
	StudioExecutable         string           `json:"studioExecutable,omitempty"`
	OpenCloudConfigured      bool             `json:"openCloudConfigured"`
	AllowedUploadRoots       []string         `json:"allowedUploadRoots"`
	DefaultCreatorConfigured bool             `json:"defaultCreatorConfigured"`
	Profile                  settings.Profile `json:"profile"`
	Paused                   bool             `json:"paused"`
	ReadOnly                 bool             `json:"readOnly"`
	BoundTo                  []string         `json:"boundTo,omitempty"`
	// Simulated says that another server stands in for Roblox.
	Simulated bool `json:"simulated,omitempty"`
}

// Service offers the status.
type Service struct {
	Settings *settings.Service
	Keys     *apikey.Service
	Cloud    *opencloud.Client
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.Define(catalog.About{
		Name: "roblox_get_status", Title: "Show the set-up", Reach: catalog.Listed, Effect: catalog.Read,
		Description: "Show the version, the permission profile, whether Open Cloud is set up, and the folders that uploads may read.",
		Keywords:    "configuration settings version key",
	}, s.get)}
}

func (s *Service) get(_ context.Context, call *catalog.Call, _ catalog.None) (Status, error) {
	values, env := s.Settings.Current(), call.Caller.Env
	status := Status{
		Version: version.Current, Profile: values.Profile, Paused: values.Paused,
		ReadOnly:            call.Caller.ReadOnly || values.Profile == settings.Observe,
		Simulated:           s.Cloud.Simulated(),
		OpenCloudConfigured: s.Keys.Configured(call.Caller),
		AllowedUploadRoots:  uploadroot.For(call.Caller, values.UploadRoots),
	}
	// A stored key comes with its owner as the creator.
	creator, _ := creators.InEnvironment(call.Caller)
	status.DefaultCreatorConfigured = creator != "" || s.Keys.Configured(catalog.Caller{})
	// Not finding Studio is the doctor's to explain.
	status.StudioExecutable, _ = install.StudioExecutable(cmp.Or(env["ROBLOX_STUDIO_PATH"], values.StudioPath))
	for _, target := range call.Caller.Places {
		status.BoundTo = append(status.BoundTo, target.String())
	}
	return status, nil
}
