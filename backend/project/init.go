package project

import (
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rojo"
	"studio-sidecar/platform/atomicfile"
)

//go:embed smoke.jsonc
var smokeScenario []byte

const (
	schemaFile   = "project.schema.json"
	configHeader = "// Studio Sidecar's settings for this project. The schema beside this file explains each key.\n"
)

// Setup overrides what Init would find.
type Setup struct {
	RojoFiles  []string `json:"rojoFiles,omitempty"`
	StudioOnly bool     `json:"studioOnly,omitempty"`
	NamedPlaces
}

// Initialized says what Init did.
type Initialized struct {
	Dir     string   `json:"dir"`
	Written []string `json:"written"`
	Kept    []string `json:"kept"`
	// Imported is the file whose settings were taken over.
	Imported  string   `json:"imported,omitempty"`
	RojoFiles []string `json:"rojoFiles"`
}

// Init adds the files of a project that a canonical folder lacks. It replaces none.
func Init(dir string, setup Setup) (Initialized, error) {
	done := Initialized{Dir: dir, Written: []string{}, Kept: []string{}, RojoFiles: []string{}}
	p, err := Load(dir, nil)
	if err != nil {
		return done, err
	}
	if exists(p.Path(ConfigFile)) {
		if setup.StudioOnly || setup.any() || len(setup.RojoFiles) > 0 {
			return done, problem.Refuse("already_set_up", "%s exists, and is never overwritten.", p.Path(ConfigFile)).WithFix("Edit it to change the project.")
		}
	} else if exists(p.Path(piFile)) {
		done.Imported = piFile
	}
	if err := setup.apply(p); err != nil {
		return done, err
	}
	for _, entry := range p.Config.Rojo {
		done.RojoFiles = append(done.RojoFiles, entry.File)
	}
	files, err := startingFiles(p)
	for i := 0; i < len(files) && err == nil; i++ {
		err = done.add(p, files[i])
	}
	return done, err
}

func (s Setup) apply(p *Project) error {
	if s.StudioOnly || len(s.RojoFiles) > 0 {
		p.Config.Rojo = nil
	}
	for _, written := range s.RojoFiles {
		file, err := rojo.ReadProjectFile(p.Path(written), nil)
		if err != nil {
			return err
		}
		p.Config.Rojo = append(p.Config.Rojo, RojoConfig{File: p.Shown(file.Path())})
	}
	p.Config.PlaceIDs = append(p.Config.PlaceIDs, s.PlaceIDs...)
	for _, file := range s.PlaceFiles {
		p.Config.PlaceFiles = append(p.Config.PlaceFiles, p.Shown(p.Path(file)))
	}
	return nil
}

type startingFile struct {
	path    string
	content []byte
}

func startingFiles(p *Project) ([]startingFile, error) {
	p.Config.Schema = "./" + schemaFile
	config, configErr := json.MarshalIndent(p.Config, "", "  ")
	schema, schemaErr := Schema()
	smoke := Scenario{Path: filepath.Join(p.ScenariosDir(), "smoke.jsonc")}
	if existing, err := p.Scenario("smoke"); err == nil {
		smoke = existing
	}
	return []startingFile{
		{p.Path(ConfigFile), []byte(configHeader + string(config) + "\n")},
		{p.Path(Folder + "/" + schemaFile), schema},
		{p.Path(Folder + "/.gitignore"), []byte("artifacts/\n")},
		{smoke.Path, smokeScenario},
	}, errors.Join(configErr, schemaErr)
}

func (done *Initialized) add(p *Project, file startingFile) error {
	if exists(file.path) {
		done.Kept = append(done.Kept, p.Shown(file.path))
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file.path), 0o755); err != nil {
		return err
	}
	done.Written = append(done.Written, p.Shown(file.path))
	return atomicfile.Write(file.path, file.content, 0o644)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Schema is the JSON Schema of the configuration, for editors.
func Schema() ([]byte, error) {
	schema, err := jsonschema.For[Config](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[WrittenID](): {Types: []string{"integer", "string"}}},
	})
	if err != nil {
		return nil, err
	}
	schema.Title = "Studio Sidecar project"
	schema.Properties["permissions"].Properties["profile"].Enum = []any{"observe", "develop", "autonomous"}
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), err
}
