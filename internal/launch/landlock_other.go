//go:build !linux || !(amd64 || arm64)

package launch

import "errors"

func checkLandlock() error { return errors.New("keybench uses Landlock on amd64 and arm64 only") }

func withLandlock(cmd command, _ access, _ folder) (command, error) { return cmd, checkLandlock() }
