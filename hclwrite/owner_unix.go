//go:build unix

package hclwrite

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner stops a run as root, in a container say, from taking a user's
// files. Other users may not give files away, and then own the new one.
func keepOwner(out *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = out.Chown(int(stat.Uid), int(stat.Gid))
	}
}
