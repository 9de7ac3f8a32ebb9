package main

import "agent-guard/detect"

// policyDetectors returns the detectors that users have added in their policy.
func policyDetectors() ([]detect.Detector, error) {
	policy, err := loadPolicy()
	if err != nil {
		return nil, err
	}
	return policy.Detectors(), nil
}
