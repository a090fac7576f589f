package launch

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/fspath"
)

// allowed are the variables that every plugin gets.
var allowed = []string{
	"PATH", "HOME", "USER", "LOGNAME", "LANG", "LANGUAGE", "LC_*", "TZ",
	"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH",
	// Interpreters and their environments.
	"PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE", "PYTHONUTF8", "PYTHONWARNINGS",
	"VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "PYENV_ROOT", "PYENV_VERSION", "JAVA_HOME", "R_HOME", "R_LIBS*",
	// GPUs, with those that Slurm sets for the devices it grants.
	"CUDA_*", "CUBLAS_WORKSPACE_CONFIG", "CUDNN_PATH", "NVIDIA_VISIBLE_DEVICES", "NVIDIA_DRIVER_CAPABILITIES",
	"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK", "ROCM_PATH", "HSA_OVERRIDE_GFX_VERSION",
	"SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE",
	// Windows.
	"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "USERNAME", "APPDATA", "LOCALAPPDATA",
	"PROGRAMDATA", "PROGRAMFILES", "NUMBER_OF_PROCESSORS", "PROCESSOR_ARCHITECTURE",
	// Go's coverage of built-ins.
	"GOCOVERDIR",
}

// secretWords keep a variable out even where its prefix is on the default list.
var secretWords = []string{"TOKEN", "SECRET", "PASSWORD", "CREDENTIAL", "KEY"}

var threadVariables = []string{
	"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS",
	"NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT", "TF_NUM_INTRAOP_THREADS", "RAYON_NUM_THREADS",
}

// environment gives a plugin's variables. Of two with one name the later counts, so the user's come last.
func environment(host []string, options Options, private folder) []string {
	var env, asked []string
	for _, variable := range host {
		name, value, _ := strings.Cut(variable, "=")
		if name == "PYTHONPATH" || name == "LD_LIBRARY_PATH" {
			variable = name + "=" + absoluteList(value) // the plugin has another working folder
		}
		secret := slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) })
		if matchesAny(options.Env, name) {
			asked = append(asked, variable)
		} else if matchesAny(allowed, name) && !secret {
			env = append(env, variable)
		}
	}
	env = append(env, "TMPDIR="+private.shortTemp(), "TEMP="+private.temp(), "TMP="+private.temp(),
		"PYTHONHASHSEED=0", "PYTHONUNBUFFERED=1", "PYTHONFAULTHANDLER=1")
	if options.Threads > 0 {
		for _, name := range threadVariables {
			env = append(env, name+"="+strconv.Itoa(options.Threads))
		}
	}
	for _, entry := range options.Env {
		if strings.Contains(entry, "=") {
			asked = append(asked, entry)
		}
	}
	return append(env, asked...)
}

// Passed lists the variables, with their values, that these entries of [Options.Env] add to a plugin's.
func Passed(host, entries []string) []string {
	return slices.DeleteFunc(slices.Concat(host, entries), func(variable string) bool {
		name, _, hasValue := strings.Cut(variable, "=")
		return !hasValue || !matchesAny(entries, name) && !slices.Contains(entries, variable)
	})
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if runtime.GOOS == "windows" {
			pattern, name = strings.ToUpper(pattern), strings.ToUpper(name)
		}
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, prefix)
	})
}

func absoluteList(list string) string {
	// An empty entry, as PYTHONPATH=$PYTHONPATH:lib leaves, would open up the user's working folder.
	paths := slices.DeleteFunc(filepath.SplitList(list), func(path string) bool { return path == "" })
	for i, path := range paths {
		paths[i] = fspath.Real(path)
	}
	return strings.Join(paths, string(os.PathListSeparator))
}
