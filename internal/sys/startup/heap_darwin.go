package startup

func prepareHeap() {}
