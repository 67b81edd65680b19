// Tooldocs writes docs/tools.md from the catalogue. Run it from the top of the checkout.
package main

import (
	"fmt"
	"os"

	"studio-sidecar/backend/product"
)

const page = "docs/tools.md"

func main() {
	if err := os.WriteFile(page, []byte(reference(product.Catalog())), 0o644); err != nil {
		fmt.Fprintln(os.Stderr, "tooldocs:", err)
		os.Exit(1)
	}
}
