package audit

import (
	"strconv"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

// headForm is JSON of a fixed length, so that one write replaces all of it.
const headForm = `{"v":1,"last":"` + noHash + `","start":"` + noHash +
	`","first_file":"0000000000","tidied_day":"0000000000"}` + "\n"

// Where each value stands in headForm.
const (
	numberLength = 10
	lastAt       = len(`{"v":1,"last":"`)
	startAt      = lastAt + hashLength + len(`","start":"`)
	firstFileAt  = startAt + hashLength + len(`","first_file":"`)
	tidiedDayAt  = firstFileAt + numberLength + len(`","tidied_day":"`)
)

// A head anchors the chain, which by itself would not show that either end was cut off.
type head struct {
	// last is the newest entry's hash, and start the prev of the oldest that retention has kept.
	last, start string
	// firstFile is the lowest number that a file may have. Those below it have expired.
	firstFile int
	// tidiedDay is when retention last ran, in days since 1970.
	tidiedDay int
}

func (h head) bytes() []byte {
	data := []byte(headForm)
	copy(data[lastAt:], h.last)
	copy(data[startAt:], h.start)
	for _, number := range [...][2]int{{firstFileAt, h.firstFile}, {tidiedDayAt, h.tidiedDay}} {
		digits := strconv.Itoa(number[1])
		copy(data[number[0]+numberLength-len(digits):], digits)
	}
	return data
}

// readHead returns false for a file that is empty or is no head.
func readHead(file *disk.File) (head, bool) {
	data, err := file.ReadRange(0, int64(len(headForm))+1)
	if err != nil || len(data) != len(headForm) {
		return head{}, false
	}
	text := string(data)
	number := func(at int) int {
		n, _ := strconv.ParseUint(text[at:][:numberLength], 10, 31) // what is no number fails the comparison below
		return int(n)
	}
	h := head{text[lastAt:][:hashLength], text[startAt:][:hashLength], number(firstFileAt), number(tidiedDayAt)}
	if !isHex(h.last) || !isHex(h.start) || string(h.bytes()) != text {
		return head{}, false
	}
	return h, true
}

// checkHeadVersion tells the head of a newer release from a damaged one, which would be written anew.
func checkHeadVersion(file *disk.File, store state.Folder) error {
	start, _ := file.ReadRange(0, int64(lastAt)) // one that cannot be read is damaged
	return disk.CheckVersion(store.Path(state.LogHead), start, formatVersion)
}

func isHex(text string) bool {
	for _, c := range []byte(text) {
		if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}
