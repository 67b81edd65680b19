// Tooldocs writes docs/tools.md and the embedded tool list from the catalogue. Run it from the top of the checkout.
package main

import (
	"errors"
	"fmt"
	"os"

	"studio-sidecar/backend/product"
	"studio-sidecar/backend/toollist"
)

const page = "docs/tools.md"

func main() {
	list, err := toollist.Generate(product.Catalog())
	if err == nil {
		err = errors.Join(os.WriteFile(toollist.File, list, 0o644), os.WriteFile(page, []byte(reference(product.Catalog())), 0o644))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tooldocs:", err)
		os.Exit(1)
	}
}
