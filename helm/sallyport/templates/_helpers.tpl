{{/* Names are fixed, since a cluster has one installation, and the CLI finds it by them. */}}

{{- define "sallyport.image" -}}
{{ required "image.repository is required: build deploy/image/Dockerfile, and name the image with --set image.repository=NAME" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "sallyport.labels" -}}
app.kubernetes.io/part-of: sallyport
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "sallyport.podSecurity" -}}
runAsNonRoot: true
runAsUser: 1000
runAsGroup: 1000
fsGroup: 1000
fsGroupChangePolicy: OnRootMismatch
seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "sallyport.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end }}

{{- define "sallyport.probes" -}}
startupProbe:
  httpGet: {path: /q/health/ready, port: {{ lower . }}, scheme: {{ . }}}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 180
livenessProbe:
  httpGet: {path: /q/health/live, port: {{ lower . }}, scheme: {{ . }}}
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}

{{- define "sallyport.sharedEnv" -}}
- {name: SALLYPORT_LOG_LEVEL, value: {{ .Values.logLevel }}}
{{- range $name, $value := dict "PROXY" .Values.network.proxy "NO_PROXY" (join "," .Values.network.noProxy) "CA_BUNDLE" .Values.network.caBundle }}
{{- with $value }}
- {name: SALLYPORT_{{ $name }}, value: {{ toJson . }}}
{{- end }}
{{- end }}
{{- end }}

{{/* A StatefulSet cannot lose its claim template, so the one for PostgreSQL is another. */}}
{{- define "sallyport.collectorSet" -}}
{{- $postgres := .Values.collector.postgres }}
{{- if and $postgres.importSqlite (not $postgres.secretName) }}{{ fail "collector.postgres.importSqlite needs collector.postgres.secretName" }}{{ end }}
{{- if and (gt (int .Values.collector.replicas) 1) (or $postgres.importSqlite (not $postgres.secretName)) }}
{{- fail "collector.replicas above 1 needs collector.postgres.secretName, and importSqlite off" }}
{{- end -}}
sallyport-collector{{ if $postgres.secretName }}s{{ end }}
{{- end }}

{{- define "sallyport.collectorPods" -}}
{{- range $index := until (int .Values.collector.replicas) }}{{ if $index }},{{ end }}{{ include "sallyport.collectorSet" $ }}-{{ $index }}{{ end }}
{{- end }}

{{- define "sallyport.admissionBinding" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ . }}
spec:
  policyName: {{ . }}
  validationActions: [Deny]
{{- end }}
