# The operator notes here the pods of sandboxes that went without a seal, until the collector has accounted for them.
apiVersion: v1
kind: ConfigMap
metadata:
  name: sallyport-abandoned-pods
  namespace: {{ .Release.Namespace }}
  labels: {{- include "sallyport.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
