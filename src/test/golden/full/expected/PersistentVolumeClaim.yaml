---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  labels:
    app.kubernetes.io/managed-by: sallyport
    sallyport.dev/sandbox: full
  name: full.workspace
  namespace: team
  ownerReferences:
  - apiVersion: sallyport.dev/v1alpha1
    kind: AgentSandbox
    controller: true
    name: full
    uid: 00000000-0000-0000-0000-000000000000
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
