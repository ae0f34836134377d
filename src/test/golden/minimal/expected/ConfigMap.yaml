---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: sallyport
    sallyport.dev/sandbox: minimal
  name: sallyport-minimal
  namespace: team
  ownerReferences:
  - apiVersion: sallyport.dev/v1alpha1
    kind: AgentSandbox
    controller: true
    name: minimal
    uid: 00000000-0000-0000-0000-000000000000
data:
  kernel.json: "{\"namespace\":\"team\",\"sandbox\":\"minimal\",\"task\":\"\",\"provenance\":{\"labels\":{},\"images\":{\"agent\":\"example.com/agent:1\"}},\"volumes\":[],\"credentials\":[],\"servers\":[],\"doors\":{\"routes\":[],\"models\":[],\"exits\":[]},\"breaker\":{},\"approvals\":{},\"durability\":\"Collector\"}"
  policy.json: "{\"type\":\"in-force\",\"policies\":[],\"profiles\":[],\"clusterPolicies\":[],\"acceptedTools\":[]}"
  collector-ca.crt: THE COLLECTOR'S AUTHORITY
