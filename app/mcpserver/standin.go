package mcpserver

import "context"

// standIn is the one tool, and the one prompt, that the SDK knows. Ours come and go with Studio and with files,
// so every request is addressed to it, and the name that was asked for travels in the context.
const standIn = "stand-in"

type nameKey struct{}

func redirect(ctx context.Context, name *string) context.Context {
	ctx = context.WithValue(ctx, nameKey{}, *name)
	*name = standIn
	return ctx
}

func wantedName(ctx context.Context) string {
	name, _ := ctx.Value(nameKey{}).(string)
	return name
}
