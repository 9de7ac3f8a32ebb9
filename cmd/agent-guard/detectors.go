package main

import "agent-guard/detect"

// policyDetectors returns the detectors that users have added in their policy.
func policyDetectors() ([]detect.Detector, error) {
	return nil, nil
}
