{{- if .Values.metrics.prometheusOperator }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: sallyport
  namespace: {{ .Release.Namespace }}
  labels: {{ toJson .Values.metrics.labels }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [sallyport-operator, sallyport-collector]}]
  podMetricsEndpoints: [{port: metrics, path: /q/metrics}]
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: sallyport-kernels
  namespace: {{ .Release.Namespace }}
  labels: {{ toJson .Values.metrics.labels }}
spec:
  namespaceSelector: {any: true}
  selector:
    matchExpressions: [{key: sallyport.dev/sandbox, operator: Exists}]
  podMetricsEndpoints: [{port: metrics, path: /metrics}]
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: sallyport
  namespace: {{ .Release.Namespace }}
  labels: {{ toJson .Values.metrics.labels }}
spec: {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.metrics.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: sallyport-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {grafana_dashboard: "1"}
data: {{- (.Files.Glob "monitoring/dashboard.json").AsConfig | nindent 2 }}
{{- end }}
