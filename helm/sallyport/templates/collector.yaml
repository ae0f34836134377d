apiVersion: v1
kind: Service
metadata:
  name: sallyport-collector
  namespace: {{ .Release.Namespace }}
  labels: {{- include "sallyport.labels" . | nindent 4 }}
spec:
  selector: {app.kubernetes.io/name: sallyport-collector}
  ports:
    - {name: https, port: 8443, targetPort: https}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sallyport-collector
  namespace: {{ .Release.Namespace }}
  labels: {{- include "sallyport.labels" . | nindent 4 }}
spec:
  serviceName: sallyport-collector
  replicas: 1
  # With the default, a pod that never gets ready would block the upgrade that mends it.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: sallyport-collector}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sallyport-collector
        {{- include "sallyport.labels" . | nindent 8 }}
    spec:
      serviceAccountName: sallyport-collector
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      securityContext: {{- include "sallyport.podSecurity" . | nindent 8 }}
      containers:
        - name: collector
          image: {{ include "sallyport.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [collector]
          env:
            - {name: SALLYPORT_DATABASE, value: /sallyport/data/audit.db}
            - {name: SALLYPORT_TLS_FOLDER, value: /sallyport/tls}
            {{- include "sallyport.sharedEnv" . | nindent 12 }}
            {{- if .Values.approvals.webhook.secretName }}
            - {name: SALLYPORT_WEBHOOK_FORMAT, value: {{ upper .Values.approvals.webhook.format }}}
            {{- end }}
          ports:
            - {name: https, containerPort: 8443}
          {{- include "sallyport.probes" "HTTPS" | nindent 10 }}
          resources: {{ toJson .Values.collector.resources }}
          securityContext: {{- include "sallyport.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: audit, mountPath: /sallyport/data}
            - {name: tls, mountPath: /sallyport/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.approvals.webhook.secretName }}
            - {name: webhook, mountPath: /sallyport/webhook, readOnly: true}
            {{- end }}
      volumes:
        - {name: tls, secret: {secretName: sallyport-collector-tls}}
        - {name: tmp, emptyDir: {}}
        {{- with .Values.approvals.webhook.secretName }}
        # Optional, since the audit must not stop for want of a notification.
        - {name: webhook, secret: {secretName: {{ quote . }}, optional: true}}
        {{- end }}
  # The claim outlives the release, and a new installation in this namespace finds it again.
  volumeClaimTemplates:
    - metadata: {name: audit}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.collector.storage.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.collector.storage.size | quote }}}
