package catalog

import "slices"

// Service offers operations. Operations must work on a nil service, because tools are listed without a hub.
type Service interface{ Operations() []Operation }

// Catalog is every operation, in a fixed order.
type Catalog []Operation

// Collect gathers the services' operations.
func Collect(services ...Service) Catalog {
	var all Catalog
	for _, service := range services {
		all = append(all, service.Operations()...)
	}
	return all
}

// Find returns the operation with this name.
func (c Catalog) Find(name string) (Operation, bool) {
	i := slices.IndexFunc(c, func(op Operation) bool { return op.Name == name })
	if i < 0 {
		return Operation{}, false
	}
	return c[i], true
}

// Tools returns the operations that agents may call.
func (c Catalog) Tools() Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(op Operation) bool { return !op.IsTool() })
}
