package change

import (
	"testing"

	"studio-sidecar/backend/luau"
)

func TestTheProgramsLeaveMostOfARequestToTheBatch(t *testing.T) {
	for name, program := range map[string]*luau.Program{"plan": planProgram, "apply": firstProgram} {
		if size := len(program.Code(luau.Request{})); size > 70_000 {
			t.Errorf("%s takes %d of a request's 150,000 characters", name, size)
		} else {
			t.Log(name, size)
		}
	}
}
