// Package source opens the old and the new tree of a comparison, from folders
// or from git.
//
// A tree gives the same bytes for a name for its whole life. It never reads
// outside the repository, by "../" or through a symlink, and it refuses pipes,
// devices, symlink loops and files over MaxFileSize.
//
// Git is only read. The index and the work tree are never written, and no
// hook, file system monitor, textconv or diff program runs. Clean and smudge
// filters that the user's own git configuration defines do run, as they do for
// a checkout, since the stored bytes of such files are not what the engine reads.
package source
