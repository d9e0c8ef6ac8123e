"""Reads notes as a mathematician would: their structure, their prose, and what each display is for."""
