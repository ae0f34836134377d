apiVersion: v2
name: sallyport
description: Runs AI agents in pods with one way out, and keeps a tamper-evident audit of their tool calls
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
