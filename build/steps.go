package main

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

type step struct {
	name string
	run  func() error
}

func (s step) timed() error {
	start := time.Now()
	err := s.run()
	elapsed := time.Since(start).Round(100 * time.Millisecond)
	if err != nil {
		fmt.Printf("== %s: FAILED (%s)\n", s.name, elapsed)
		return fmt.Errorf("%s: %w", s.name, err)
	}
	fmt.Printf("== %s: done (%s)\n", s.name, elapsed)
	return nil
}

// inTurn goes on after a failure, so that one run shows everything that is wrong.
func inTurn(steps ...step) error {
	failures := make([]error, len(steps))
	for i, s := range steps {
		fmt.Println("==", s.name)
		failures[i] = s.timed()
	}
	return errors.Join(failures...)
}

// together suits steps that print little, such as downloads and builds.
func together(steps ...step) error {
	failures := make([]error, len(steps))
	var running sync.WaitGroup
	for i, s := range steps {
		running.Go(func() { failures[i] = s.timed() })
	}
	running.Wait()
	return errors.Join(failures...)
}
