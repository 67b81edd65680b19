package product

import (
	"os"

	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/platform/keychain"
)

func (p *Product) openAssets() (err error) {
	if p.Cloud, err = opencloud.New(os.Getenv(opencloud.StandInVariable)); err != nil {
		return err
	}
	p.Keys = apikey.New(apikey.Options{DB: p.db, Bus: p.Bus, Cloud: p.Cloud, Entry: keychain.For(string(p.dir)), Conceal: p.Activity.Conceal})
	p.Assets, err = assets.Open(assets.Options{
		Dir: p.dir, DB: p.db, Bus: p.Bus, Cloud: p.Cloud, Keys: p.Keys, Settings: p.Settings, Callers: p.callers,
	})
	return err
}
