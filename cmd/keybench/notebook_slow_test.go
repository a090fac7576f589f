//go:build slow

package main

import (
	"os/exec"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
)

func TestEvaluateInAJupyterKernel(t *testing.T) {
	t.Parallel()
	interpreter := pythontest.Interpreter(t)
	if exec.Command(interpreter, "-c", "import ipykernel").Run() != nil {
		missingTool(t, "ipykernel")
	}
	printed := expectEvaluated(t, interpreter, `
import sys
from jupyter_client import KernelManager
manager = KernelManager(transport="ipc", ip="kernel")
manager.start_kernel()
try:
    client = manager.blocking_client()
    client.start_channels()
    client.wait_for_ready()
    for cell in sys.argv[1].split("# %%"):
        assert client.execute_interactive(cell)["content"]["status"] == "ok"
finally:
    manager.shutdown_kernel(now=True)`)
	mustContain(t, printed, "return 1 / 0")
}
