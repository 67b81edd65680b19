module studio-sidecar

go 1.26.0
