package launch

import "errors"

var errNoPython = errors.New("this build cannot run Python plugins")

func pythonCommand(_, _ string) ([]string, error) { return nil, errNoPython }

func pythonEnvironment() ([]string, error) { return nil, errNoPython }
