apiVersion: sallyport.dev/v1alpha1
kind: AgentSandbox
metadata: {name: minimal, namespace: team}
spec:
  agent: {image: example.com/agent:1}
