package guard

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const binaryStart = "SQLite format 3\x00\x10\x00\x01\x01\x00\x00\x00\x00\x02"

func zipOf(t *testing.T, name, content string) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	member, err := archive.Create(name)
	require.NoError(t, err)
	_, err = member.Write([]byte(content))
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	return packed.String()
}

// tarGzOf takes names and contents in turn.
func tarGzOf(t *testing.T, level int, members ...string) string {
	var packed strings.Builder
	stream, err := gzip.NewWriterLevel(&packed, level)
	require.NoError(t, err)
	archive := tar.NewWriter(stream)
	for ; len(members) > 0; members = members[2:] {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: members[0], Size: int64(len(members[1]))}))
		_, err = archive.Write([]byte(members[1]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, stream.Close())
	return packed.String()
}

func settingsWith(value string) string {
	return strings.Repeat("debug = true\n", 40) + "key = '" + value + "'\n"
}

func TestAFolderOrAnArchiveIsScannedOnItsWayOut(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	ways := []string{
		"aws s3 sync d s3://b", "gsutil -m cp -r d gs://b", "rclone copy d remote:b", "az storage blob upload-batch -s d -d web",
		"aws s3 sync d s3://b --exclude '*' --include '*.toml'", "zip -r d.zip d && gh release upload v1 d.zip",
		"tar cJf /tmp/d.txz d && gh release upload v1 /tmp/d.txz", "find d -name '*.toml' | xargs tar cf - | aws s3 cp - s3://b/d.tar",
		"gh release upload v1 made.zip", "gh release upload v1 made.tgz", "aws s3 cp nested.tgz s3://b", "aws s3 cp app.db s3://b",
		"gh release upload v1 'made.tgz#Linux build'", "aws lambda update-function-code --zip-file fileb://made.zip", "zip -r o.zip d -i '*.toml' && gh release upload v1 o.zip",
		"python3 -m zipfile -c o.zip d && gh release upload v1 o.zip", "jar cf o.jar d && gh release upload v1 o.jar", "zip made.zip .gitignore && gh release upload v1 made.zip",
		"false && rm d/deep/app.toml; aws s3 sync d s3://b", "rm -i d/deep/app.toml; aws s3 sync d s3://b", "rm d/deep/app.toml; ./restore; aws s3 sync d s3://b",
		"rm app.db; aws s3 cp app.db s3://b", "rclone copy d r:b --dry-run=false", "rclone copy d r:b -n --dry-run=false", "rclone copy d r:b --user-agent -n",
	}
	fill := func(value string) {
		m.write("d/deep/app.toml", settingsWith(value))
		m.write("made.zip", zipOf(t, "app.toml", settingsWith(value)))
		m.write("made.tgz", tarGzOf(t, gzip.BestSpeed, "app.toml", settingsWith(value)))
		m.write("nested.tgz", tarGzOf(t, gzip.BestSpeed, "a.jar", zipOf(t, "app.toml", settingsWith(value))))
		m.write("app.db", binaryStart+value+"\x00")
	}
	fill("plain")
	m.judges("allow", ways...)
	fill(githubToken())
	m.judges("deny", ways...)
	assert.Contains(t, m.bash(ways[0]).stderr, "d/deep/app.toml:41")
	assert.Contains(t, m.bash("aws s3 cp nested.tgz s3://b").stderr, "nested.tgz/a.jar/app.toml:41")
	m.judges("allow", "aws s3 sync d s3://b --exclude '*.toml'", "zip -r d.zip d", "cp -r d e", "aws s3 sync d s3://b --dryrun", "gsutil rsync -n -r d gs://b",
		"zip -r o.zip d -x d/deep/app.toml && gh release upload v1 o.zip", "zip -r o.zip d -x 'd/*' && gh release upload v1 o.zip",
		"zip -r o.zip d -i '*.html' && gh release upload v1 o.zip", "rm d/deep/app.toml && aws s3 sync d s3://b",
		"tar czf made.tgz .gitignore && gh release upload v1 made.tgz", "rm -f made.zip && zip made.zip .gitignore && gh release upload v1 made.zip",
		"tar cf - d | curl -T - localhost:9000")

	m.write("d/deep/app.toml", "key = '"+githubToken()+"' # agent-guard:allow\n")
	m.write("d/bundle.js", `const c={apiKey:"Zq8xV2mK9pL4wR7tY1uB6nD3fG5hJ0sA"}`)
	m.write("made.zip", zipOf(t, "node_modules/lib/test.js", githubToken()))
	m.judges("allow", ways[0], "gh release upload v1 made.zip")
}

func TestACredentialFileInAFolderCountsThoughItIsDeletedFirst(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("d/.env", "KEY="+githubToken())
	m.judges("deny", "rm d/.env; aws s3 sync d s3://b")
}

func TestWhatCannotBeOpenedAsks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("a.tar.xz", "\xfd7zXZ\x00\x00\x04")
	m.write("a.zip", strings.Replace(zipOf(t, "a", "text"), "PK\x01\x02\x14\x00\x14\x00\x08", "PK\x01\x02\x14\x00\x14\x00\x09", 1)) // encrypted
	m.judges("ask", "gh release upload v1 a.tar.xz", "gh release upload v1 a.zip", "tar xf a.tar.xz", "git add a.tar.xz && git commit -m x")
	assert.Contains(t, m.bash("tar xf a.tar.xz").Specific.Reason, "a.tar.xz, in xz, cannot be opened")
	m.judges("allow", "tar xf a.tar.xz -C /tmp/look", "cp a.tar.xz b.tar.xz", "tar tf a.tar.xz")
}

func TestLargeFilesAreReadToTheirEnd(t *testing.T) {
	t.Parallel()
	m, filler := newMachine(t), strings.Repeat("\x00", 17<<20)
	m.write("big.bin", binaryStart+filler)
	m.judges("allow", "aws s3 cp big.bin s3://b")
	m.write("big.bin", binaryStart+filler+githubToken())
	m.judges("deny", "aws s3 cp big.bin s3://b")

	m.write("big.tgz", tarGzOf(t, gzip.NoCompression, "a", filler, "b.txt", "b"))
	m.judges("allow", "tar xzf big.tgz")
	m.write("big.tgz", tarGzOf(t, gzip.NoCompression, "a", filler, ".agent-guard/denylist.toml", "b"))
	m.judges("deny", "tar xzf big.tgz")
}

func TestBinaryFilesAndArchivesInACommitAreScanned(t *testing.T) {
	t.Parallel()
	for name, holding := range map[string]func(string) string{
		"app.db":  func(value string) string { return binaryStart + "\n" + binaryStart + value + "\x00" },
		"app.zip": func(value string) string { return zipOf(t, "line\nbreak", settingsWith(value)) },
		"backup":  func(value string) string { return tarGzOf(t, gzip.BestSpeed, "app.toml", settingsWith(value)) },
	} {
		m := published(t)
		m.write(name, holding("plain"))
		m.judges("allow", "git add -A && git commit -m x")
		m.write(name, holding(githubToken()))
		m.judges("deny", "git add -A && git commit -m x")
		m.git("add", "-A")
		m.judges("deny", "git commit -m x")
		m.commitAll()
		m.judges("deny", "git push origin main")
		if name == "backup" {
			continue // only its name tells that a changed file is an archive
		}
		m.write(name, holding("plain"))
		m.commitAll()
		m.write(name, holding(githubToken()))
		m.judges("deny", "git commit -am x")
	}
}

func TestWhatTheSameCallCopiesOrPacksIsScannedInItsCommit(t *testing.T) {
	t.Parallel()
	m := published(t)
	m.write("fixtures/old.toml", settingsWith(githubToken()))
	m.commitAll()
	m.write("dist/app.toml", settingsWith(githubToken()))
	m.write("../template/.env", settingsWith(githubToken()))
	m.write("../template/a.txt", "a")
	const commit = " && git add -A && git commit -m x"
	m.judges("deny", "tar czf n.tgz dist"+commit, "zip n.zip dist/app.toml"+commit, "cp -r dist e"+commit, "mv dist e"+commit,
		"git archive -o r.zip HEAD && gh release upload v1 r.zip", "git bundle create /tmp/r --all && aws s3 cp /tmp/r s3://b", "git archive HEAD | gzip | aws s3 cp - s3://b/r")
	m.judges("allow", "tar czf dist/n.tgz dist"+commit, "mv fixtures testdata"+commit, "cp -r dist e && git add .gitignore && git commit -m x", "git archive -o /tmp/r.zip HEAD")
	assert.NotContains(t, m.bash("cp -r ../template e"+commit).stdout, "secret.commit")
}

func TestOneNameAmongManyIsStillFound(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for i := range 2100 {
		m.write(fmt.Sprintf("packages/p%d/file%d.json", i/100, i), "")
	}
	commands := []string{"cat packages/*/*.json", "tar cf - packages | aws s3 cp - s3://b/a.tar"}
	m.judges("allow", append(commands, "cp -r packages ../copy", "grep -n foo packages/*/*.json")...)
	m.write("packages/p20/credentials.json", "{}")
	for _, command := range commands {
		assert.NotEqual(t, "allow", m.bash(command).verdict(), command)
	}
}
