"""The path of one event. Imports here are paid for on every tool call."""
