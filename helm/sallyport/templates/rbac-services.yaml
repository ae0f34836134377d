{{- range list "sallyport-operator" "sallyport-collector" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ . }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "sallyport.labels" $ | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ . }}
  labels: {{- include "sallyport.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ . }}}
subjects:
  - {kind: ServiceAccount, name: {{ . }}, namespace: {{ $.Release.Namespace }}}
---
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sallyport-operator
  labels: {{- include "sallyport.labels" . | nindent 4 }}
rules:
  - apiGroups: [sallyport.dev]
    resources: [agentsandboxes, toolpolicies, clustertoolpolicies, toolprofiles]
    verbs: [get, list, watch]
  # Their labels say which cluster policies apply.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # For the finalizer.
  - apiGroups: [sallyport.dev]
    resources: [agentsandboxes]
    verbs: [patch]
  - apiGroups: [sallyport.dev]
    resources: [agentsandboxes/status, toolpolicies/status, clustertoolpolicies/status, toolprofiles/status]
    verbs: [patch]
  # Whether a stream is sealed and which tools it withholds, and nothing of its calls.
  - apiGroups: [sallyport.dev]
    resources: [auditstreams]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, update]
  - apiGroups: [""]
    resources: [persistentvolumeclaims, serviceaccounts]
    verbs: [get, create]
  # The kubelet's events are how the operator learns of a missing Secret.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sallyport-collector
  labels: {{- include "sallyport.labels" . | nindent 4 }}
rules:
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [sallyport.dev]
    resources: [agentsandboxes]
    verbs: [get, list]
  - apiGroups: [sallyport.dev]
    resources: [toolapprovals]
    verbs: [get, list, watch, create, delete]
  - apiGroups: [sallyport.dev]
    resources: [toolapprovals/status]
    verbs: [get, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # The authority that signs users' client certificates, in kube-system.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [extension-apiserver-authentication]
    verbs: [get]
---
# Where checkpoints are published.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: sallyport-collector
  namespace: {{ .Release.Namespace }}
  labels: {{- include "sallyport.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [sallyport-checkpoint], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: sallyport-collector
  namespace: {{ .Release.Namespace }}
  labels: {{- include "sallyport.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: sallyport-collector}
subjects:
  - {kind: ServiceAccount, name: sallyport-collector, namespace: {{ .Release.Namespace }}}
