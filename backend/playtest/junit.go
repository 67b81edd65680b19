package playtest

import (
	"encoding/xml"
	"fmt"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Seconds  float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
	Stderr   string      `xml:"system-err,omitempty"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Seconds   float64       `xml:"time,attr"`
	Failure   *junitMessage `xml:"failure"`
	Error     *junitMessage `xml:"error"`
	Skipped   *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr,omitempty"`
}

func (r *Report) junit() ([]byte, error) {
	suite := junitSuite{Name: r.Scenario, Tests: len(r.Steps), Seconds: float64(r.Millis) / 1000}
	for _, step := range r.Steps {
		tested := junitCase{Name: step.Step + " " + step.Title, ClassName: r.Scenario, Seconds: float64(step.Millis) / 1000}
		switch message := (&junitMessage{step.Why()}); step.Status {
		case Failed:
			tested.Failure, suite.Failures = message, suite.Failures+1
		case Unchecked:
			tested.Error, suite.Errors = message, suite.Errors+1
		case Skipped:
			tested.Skipped, suite.Skipped = message, suite.Skipped+1
		case Passed:
		}
		suite.Cases = append(suite.Cases, tested)
	}
	var stderr strings.Builder
	for _, line := range r.Errors {
		fmt.Fprintln(&stderr, line.Location, line.Text)
	}
	suite.Stderr = stderr.String()
	encoded, err := xml.MarshalIndent(suite, "", "  ")
	return append([]byte(xml.Header), encoded...), err
}
