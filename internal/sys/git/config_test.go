package git

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
)

type files map[string]string

func (f files) ReadFile(path string, _ int64) (string, error) {
	if text, ok := f[path]; ok {
		return text, nil
	}
	return "", fs.ErrNotExist
}

func TestConfig(t *testing.T) {
	t.Parallel()
	config, _ := Sources{Home: "/h"}.Read(files{
		"/h/.gitconfig":  "[Alias] St = status ; why\r\n\tlg = \"log #1\" \\\n --all\n[include]\npath = ~/more\n[url \"git@github.com:\"]\ninsteadOf = gh:\n",
		"/h/more":        "[alias]\nst = stash\n[include]\npath = more\n",
		"/r/.git/config": "[remote \"Up\"]\nurl = gh:a/b\npushurl = https://push.example/b\n",
	}, &Repo{Common: "/r/.git"})
	assert.Equal(t, "stash", config.Get("alias.st"))
	assert.Equal(t, "log #1  --all", config.Get("alias.lg"))
	assert.Equal(t, []string{"git@github.com:a/b"}, config.RemoteURLs("Up", false))
	assert.Equal(t, []string{"https://push.example/b"}, config.RemoteURLs("Up", true))
	assert.Nil(t, config.RemoteURLs("up", false))
}
