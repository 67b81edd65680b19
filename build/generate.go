package main

func generate() error {
	goRun := func(program string) func() error {
		return func() error { return shell{}.with(lightCgo()).run("go", "run", program) }
	}
	return inTurn(
		step{"tool reference", goRun("./build/tooldocs")},
		step{"frontend types", goRun("./frontend/typegen")},
	)
}
