"""Recommending items to users from their histories: hold-outs, signals, blending and metrics."""
