// Typegen writes the frontend's types for the catalogue's operations. Run it from the repository's root:
//
//	go run ./frontend/typegen
//
// There is one file for each Go package, and none lists the others, so changes to different packages never conflict.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"studio-sidecar/backend/product"
)

const outputDir = "frontend/src/hub/generated"

func main() {
	if err := write(generate(product.Catalog())); err != nil {
		fmt.Fprintln(os.Stderr, "typegen:", err)
		os.Exit(1)
	}
}

func write(files map[string]string) error {
	old, err := os.ReadDir(outputDir)
	if err != nil {
		return fmt.Errorf("run this from the repository's root: %w", err)
	}
	for _, file := range old {
		if err := os.Remove(filepath.Join(outputDir, file.Name())); err != nil {
			return err
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(outputDir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
