package playtest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"studio-sidecar/backend/capture"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/console"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/scenario"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/backend/store"
)

// Topic announces that a playtest has ended.
const Topic = "playtests"

// The files of a run, besides its pictures.
const (
	ReportFile = "report.json"
	JUnitFile  = "junit.xml"
	outputFile = "output.log"
)

const runsKept = 100

// Listed is a finished run.
type Listed struct {
	Run
	Passed bool `json:"passed"`
}

// Runs keeps the latest runs' artifacts.
type Runs struct {
	state statedir.Dir
	bus   *events.Bus
	table store.Table[Listed]
}

// NewRuns returns the runs recorded in db.
func NewRuns(db *store.DB, state statedir.Dir, bus *events.Bus) *Runs {
	return &Runs{state: state, bus: bus, table: store.NewTable[Listed](db, "playtests")}
}

func (all *Runs) begin(call *catalog.Call, p *plan) (*Report, error) {
	now := time.Now()
	run := Run{Format: format, Scenario: p.name, Place: call.Studio, Client: call.Caller.Client, Time: now}
	run.ID = now.UTC().Format("20060102-150405.000") + "-" + call.ID[:4]
	run.Artifacts = filepath.Join(cmp.Or(p.artifactsDir, all.state.Path("playtests")), run.ID+"-"+slug(p.name))
	return &Report{Run: run, Errors: []console.Line{}, Saved: map[string]any{}}, os.MkdirAll(run.Artifacts, 0o755)
}

func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return fmt.Sprintf("%.40s", strings.Join(words, "-"))
}

func (all *Runs) finish(report *Report, lines []console.Line) error {
	var output []byte
	for _, line := range lines {
		output = fmt.Appendf(output, "%s %s %s x%d %s\n", line.Time.Format(time.TimeOnly), line.DataModel, line.Level, max(line.Count, 1), line.Text)
	}
	encoded, errJSON := json.MarshalIndent(report, "", "  ")
	junit, errXML := report.junit()
	err := errors.Join(errJSON, errXML, report.write(ReportFile, encoded), report.write(JUnitFile, junit), report.write(outputFile, output))
	if err != nil {
		return fmt.Errorf("the playtest ran (passed: %v), but its report cannot be saved: %w", report.Passed, err)
	}
	defer all.bus.Publish(Topic, nil)
	return errors.Join(all.table.Put(report.ID, Listed{report.Run, report.Passed}), all.prune())
}

func (r *Report) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(r.Artifacts, name), content, 0o644)
}

func (all *Runs) prune() error {
	listed, err := all.table.All("")
	for _, old := range listed[:max(len(listed)-runsKept, 0)] {
		// What cannot be removed now is no reason to fail a playtest.
		_ = os.RemoveAll(old.Artifacts)
		err = errors.Join(err, all.table.Delete(old.ID))
	}
	return err
}

// keepPictures moves a step's pictures into the artifacts.
func (r *run) keepPictures(step plannedStep, outcome catalog.Result, result *StepResult) error {
	pictures := outcome.Images
	var saved capture.Picture
	if step.Kind == scenario.Capture && json.Unmarshal(outcome.Value, &saved) == nil && saved.SavedTo != "" {
		data, err := os.ReadFile(saved.SavedTo)
		if err != nil {
			return err
		}
		pictures = append(pictures, catalog.Image{MIMEType: "image/" + saved.Format, Data: data})
	}
	for i, picture := range pictures {
		name := fmt.Sprintf("%s-%d.%s", slug(step.label+" "+step.Name), i+1, slug(strings.TrimPrefix(picture.MIMEType, "image/")))
		if err := r.report.write(name, picture.Data); err != nil {
			return err
		}
		result.Pictures = append(result.Pictures, name)
	}
	return nil
}
