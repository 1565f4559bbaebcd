"""OpenTelemetry's JSON, in and out."""
