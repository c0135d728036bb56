package fetch

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

func newStore(t *testing.T) *Store {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	s := &Store{Options: Options{Loader: config.NewLoader(), Progress: func(string, ...any) {}}, cache: cache{t.TempDir()}, ready: func() error { return nil }}
	must(t, os.Mkdir(s.cache.staging(), 0o700))
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// repository has the tags v1 and v2, whose main.tf is a comment that names them.
func repository(t *testing.T, dir string) string {
	must(t, os.MkdirAll(dir, 0o700))
	git(t, dir, "init", "-q", "-b", "main")
	for _, tag := range []string{"v1", "v2"} {
		enginetest.WriteFiles(t, dir, map[string]string{"main.tf": "# " + tag, "broken/main.tf": "}", ".gitattributes": "main.tf export-ignore"})
		git(t, dir, "add", "-A")
		git(t, dir, "commit", "-qm", tag)
		git(t, dir, "tag", "-am", tag, tag)
	}
	return dir
}

// expect fetches a module, and looks for want in its main.tf, followed by "floating" or "unconfirmed" if it is, or in the error.
func expect(t *testing.T, s *Store, kind engine.Kind, source, constraint, want string, roots ...string) {
	t.Helper()
	r, err := Parse(source, constraint)
	must(t, err)
	found := s.Fetch(t.Context(), r, kind, roots)
	if found.Err != nil {
		if strings.HasPrefix(want, "#") || !strings.Contains(found.Err.Error(), want) || strings.Contains(found.Err.Error(), "hunter2") {
			t.Errorf("%s %s: %v, want %q", source, constraint, found.Err, want)
		}
		return
	}
	text, err := found.Tree.ReadFile(path.Join(found.Dir, "main.tf"))
	got := string(text)
	if found.Floating {
		got += " floating"
	}
	if found.Unconfirmed {
		got += " unconfirmed"
	}
	if err != nil || got != want {
		t.Errorf("%s %s: %q, %v, want %q", source, constraint, got, err, want)
	}
}

func TestLocalRepository(t *testing.T) {
	s := newStore(t)
	s.Offline = true
	dir := repository(t, t.TempDir())
	source, first := "git::file://"+filepath.ToSlash(dir), git(t, dir, "rev-parse", "v1^{commit}")
	for suffix, want := range map[string]string{
		"": "# v2 floating", "?ref=main": "# v2 floating", "?ref=v1": "# v1", "?ref=" + first: "# v1", "?ref=" + first[:8]: "# v1",
		"?ref=v3": `no tag or branch "v3"`, "//absent?ref=v1": "there is no module in", "//broken?ref=v1": "does not load",
	} {
		expect(t, s, engine.Either, source+suffix, "", want)
	}
	git(t, dir, "reset", "-q", "--hard", "v1")
	git(t, dir, "branch", "v2")
	expect(t, s, engine.Either, source+"?ref=v2", "", "both a tag and a branch")
	expect(t, s, engine.Either, source+"?ref=main", "", "# v1 floating")
}

func TestConcurrentRunsShareTheCache(t *testing.T) {
	s := newStore(t)
	source := "git::file://" + filepath.ToSlash(repository(t, t.TempDir())) + "?ref=v1"
	killed := filepath.Join(s.cache.staging(), "killed")
	must(t, os.Mkdir(killed, 0o700))
	must(t, os.Chtimes(killed, time.Time{}, time.Now().Add(-2*abandonedAfter)))
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			expect(t, &Store{Options: s.Options, cache: s.cache, ready: s.ready}, engine.Either, source, "", "# v1")
		})
	}
	runs.Wait()
	if left, err := os.ReadDir(s.cache.staging()); err != nil || len(left) > 0 {
		t.Errorf("staging holds %v, %v", left, err)
	}
}

func TestRepositoryOnTheNetwork(t *testing.T) {
	s := newStore(t)
	dir := repository(t, filepath.Join(t.TempDir(), "queue"))
	// The address is rewritten to a local one, so nothing listens there.
	settings := filepath.Join(t.TempDir(), "gitconfig")
	must(t, os.WriteFile(settings, fmt.Appendf(nil, "[url %q]\ninsteadOf = https://ci:hunter2@127.0.0.1:1/", "file://"+filepath.ToSlash(filepath.Dir(dir))+"/"), 0o600))
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
	const source = "git::https://ci:hunter2@127.0.0.1:1/queue?ref="
	expect(t, s, engine.Either, source+"v1", "", "# v1")
	expect(t, s, engine.Either, source+"main", "", "# v2 floating")
	s.Offline = true
	expect(t, s, engine.Either, source+"v1", "", "# v1 unconfirmed")
	expect(t, s, engine.Either, source+"v2", "", errOffline.Error())
	expect(t, s, engine.Either, source+"main", "", errOffline.Error())
	must(t, filepath.WalkDir(s.cache.dir, func(name string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(name); strings.Contains(string(data), "hunter2") {
			t.Errorf("%s holds the password", name)
		}
		return err
	}))
}

func TestInstalledModules(t *testing.T) {
	s, root := newStore(t), t.TempDir()
	s.Offline = true
	const clone, packaged = "git::https://127.0.0.1:1/queue.git?ref=", "127.0.0.1:1/acme/queue/aws"
	repository(t, filepath.Join(root, modulesFolder, "clone"))
	enginetest.WriteFiles(t, root, map[string]string{modulesFolder + "/clone/main.tf": "# edited", modulesFolder + "/packaged/sub/main.tf": "# 1.2.0"})
	enginetest.WriteFiles(t, root, map[string]string{manifestFile: `{"Modules": [
		{"Key": "clone", "Source": "` + clone + `v2", "Dir": ".terraform/modules/clone"},
		{"Key": "packaged", "Source": "` + packaged + `", "Version": "1.2.0", "Dir": ".terraform/modules/packaged/sub"}]}`})
	for _, test := range [][3]string{
		{clone + "v2", "", "# v2 unconfirmed"}, {clone + "v1", "", "# v1 unconfirmed"}, {clone + "main", "", errOffline.Error()},
		{packaged, "1.2.0", "# 1.2.0"}, {packaged, "~> 1.0", "# 1.2.0 floating"}, {packaged, "1.3.0", errOffline.Error()}, {packaged, "~> 2.0", errOffline.Error()},
	} {
		expect(t, s, engine.Either, test[0], test[1], test[2], root)
	}
	expect(t, s, engine.Either, clone+"v1", "", errOffline.Error()) // without the root

	git(t, root, "init", "-q")
	s.Repository = root
	expect(t, s, engine.Either, packaged, "1.2.0", "# 1.2.0", root)
	git(t, root, "add", manifestFile)
	expect(t, s, engine.Either, packaged, "1.2.0", errOffline.Error(), root)
	t.Setenv("GIT_LITERAL_PATHSPECS", "1") // as in a hook of git --literal-pathspecs
	expect(t, s, engine.Either, packaged, "1.2.0", errOffline.Error(), root)

	s.Repository = ""
	must(t, os.Chtimes(filepath.Join(root, modulesFolder, "packaged", "sub", "main.tf"), time.Time{}, time.Now().Add(time.Minute)))
	expect(t, s, engine.Either, packaged, "1.2.0", errOffline.Error(), root)
}

// serveRegistry starts a registry with the versions 1.0.0 and 1.1.0, and counts its requests.
func serveRegistry(t *testing.T) (host string, requests *atomic.Int32) {
	mux, requests := http.NewServeMux(), new(atomic.Int32)
	mux.HandleFunc("/v1/acme/queue/aws/versions", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"modules": [{"versions": [{"version": "1.0.0"}, {"version": "1.1.0"}]}]}`)
	})
	mux.HandleFunc("/v1/acme/queue/aws/{version}/download", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Terraform-Get", "http://"+r.Host+"/archives/"+r.PathValue("version")+".zip")
		w.WriteHeader(http.StatusNoContent)
	})
	mux.HandleFunc("/archives/{name}", func(w http.ResponseWriter, r *http.Request) {
		archive := zip.NewWriter(w)
		file, _ := archive.Create("modules/a/main.tf")
		_, _ = io.WriteString(file, "# "+strings.TrimSuffix(r.PathValue("name"), ".zip"))
		_ = archive.Close() // the client reports what it lacks
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	host = server.Listener.Addr().String()
	settings := filepath.Join(t.TempDir(), "terraformrc")
	must(t, os.WriteFile(settings, fmt.Appendf(nil, "host %q {\n  services = { \"modules.v1\" = %q }\n}\n", host, server.URL+"/v1/"), 0o600))
	t.Setenv("TF_CLI_CONFIG_FILE", settings)
	return host, requests
}

func TestRegistryAndArchives(t *testing.T) {
	for _, kind := range []engine.Kind{engine.Terraform, engine.OpenTofu} {
		t.Run(kind.String(), func(t *testing.T) {
			enginetest.Find(t, enginetest.Engine(kind.String()))
			s := newStore(t)
			host, requests := serveRegistry(t)
			module, archives := host+"/acme/queue/aws//modules/a", "http://"+host+"/archives/"
			expect(t, s, kind, module, "1.0.0", "# 1.0.0")
			expect(t, s, kind, module, "~> 1.0", "# 1.1.0 floating")
			expect(t, s, kind, module, "2.0.0", "Unresolvable module version constraint")
			expect(t, s, kind, archives+"3.0.0.zip//modules/a", "", "# 3.0.0")
			expect(t, s, kind, archives+"latest.zip//modules/a", "", "# latest floating")
			expect(t, s, kind, "http://ci:hunter2@"+host+"/absent.zip?token=hunter2", "", "Failed to download module")

			before := requests.Load()
			expect(t, s, kind, module, "1.1.0", "# 1.1.0")
			s.Offline = true
			expect(t, s, kind, archives+"3.0.0.zip//modules/a", "", errOffline.Error()) // its name does not stop it from changing
			expect(t, s, kind, archives+"latest.zip//modules/a", "", errOffline.Error())
			expect(t, s, kind, module, "~> 1.0", errOffline.Error())
			if requests.Load() != before {
				t.Error("the server was asked for what is cached, or while offline")
			}
		})
	}
}
