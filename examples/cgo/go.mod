module digestwords

go 1.21
