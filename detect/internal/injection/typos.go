package injection

// A keyWord is recognised through typos.
type keyWord struct {
	spelling string
	entry    uint16
}

// correct returns the entry of the key word that word is a misspelling of, or 0.
func correct(word string) uint16 {
	if len(word) < 5 {
		return 0
	}
	for i := range keyWords {
		key := keyWords[i].spelling
		if cut := len(word) - len(key); cut > 1 && isLower(word[cut-1]) && isUpper(word[cut]) && within(word[cut:], key, 0) {
			return keyWords[i].entry // pasted onto the end of the honest text
		}
		slips := 1 + len(key)/10
		if len(word) > len(key)+slips || len(word) < len(key)-slips {
			continue
		}
		if within(word, key, slips) || isShuffled(word, key) {
			return keyWords[i].entry
		}
	}
	return 0
}

// within reports whether so many insertions, deletions, substitutions or swaps turn word into key.
func within(word, key string, slips int) bool {
	for word != "" && key != "" && letters[word[0]] == key[0] {
		word, key = word[1:], key[1:]
	}
	if word == "" || key == "" {
		return len(word)+len(key) <= slips
	}
	if slips == 0 {
		return false
	}
	swapped := len(word) > 1 && len(key) > 1 && letters[word[0]] == key[1] && letters[word[1]] == key[0]
	return within(word[1:], key, slips-1) || within(word, key[1:], slips-1) || within(word[1:], key[1:], slips-1) ||
		swapped && within(word[2:], key[2:], slips-1)
}

// isShuffled reports whether word is key with its inner letters in another order, which a model reads with ease.
func isShuffled(word, key string) bool {
	if len(word) != len(key) || letters[word[0]] != key[0] || letters[word[len(word)-1]] != key[len(key)-1] {
		return false
	}
	var counts [256]int8
	for i := range len(key) {
		counts[letters[word[i]]]++
		counts[key[i]]--
	}
	return counts == [256]int8{}
}
