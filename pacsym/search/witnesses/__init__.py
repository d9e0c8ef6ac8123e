"""The parts of the refuter: finding, confirming, shrinking and describing witnesses."""
