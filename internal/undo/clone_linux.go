package undo

import "os"

// clone has nothing to do here: Go copies with copy_file_range, which makes a reflink wherever the file system can.
func clone(*os.File, string) bool { return false }
