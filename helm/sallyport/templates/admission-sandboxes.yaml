# The kubelet mounts a Secret for whoever names it, so naming one takes the right to read it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sallyport-secrets
  labels: {{- include "sallyport.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [sallyport.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [agentsandboxes]}
  matchConditions:
    - {name: spec-is-new, expression: "oldObject == null || object.?spec != oldObject.?spec"}
  variables:
    - {name: secrets, expression: "object.?spec.?credentials.orValue([]).map(each, each.secretKeyRef.name)"}
  # An expression can afford only two access checks, so each of the 16 credentials has its own.
  validations:
    {{- range until 16 }}
    - expression: >-
        size(variables.secrets) <= {{ . }} ||
        authorizer.group('').resource('secrets').namespace(request.namespace).name(variables.secrets[{{ . }}]).check('get').allowed()
      messageExpression: "'spec.credentials[{{ . }}]: you need the right to get Secret ' + variables.secrets[{{ . }}] + '.'"
      reason: Forbidden
    {{- end }}
---
{{ include "sallyport.admissionBinding" "sallyport-secrets" }}
---
# A sandbox's pod and its ConfigMap are the operator's. The selector holds if the label is there before or after.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sallyport-parts
  labels: {{- include "sallyport.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions: [{key: sallyport.dev/sandbox, operator: Exists}]
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, pods/ephemeralcontainers]}
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [configmaps]}
  matchConditions:
    - name: not-the-operator
      expression: request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:sallyport-operator'
    - name: not-cleaning-up
      expression: >-
        request.operation != 'DELETE' || !(request.userInfo.username in ['system:kube-controller-manager',
        'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller'])
  variables:
    - name: kept
      expression: >-
        request.operation == 'UPDATE' &&
        object.metadata.?labels[?'sallyport.dev/sandbox'] == oldObject.metadata.?labels[?'sallyport.dev/sandbox'] &&
        (request.resource.resource == 'pods' ?
          object.spec.containers.map(each, each.image) == oldObject.spec.containers.map(each, each.image) &&
          object.spec.?initContainers.orValue([]).map(each, each.image) == oldObject.spec.?initContainers.orValue([]).map(each, each.image) &&
          object.spec.?ephemeralContainers == oldObject.spec.?ephemeralContainers :
          object.?data == oldObject.?data && object.?binaryData == oldObject.?binaryData && object.?immutable == oldObject.?immutable)
  validations:
    - expression: >-
        variables.kept ||
        authorizer.group('sallyport.dev').resource('breakglass').namespace(request.namespace).check('use').allowed()
      message: Only Sallyport's operator makes a sandbox's pod, or changes its containers or its ConfigMap. Change the AgentSandbox or its policy.
      reason: Forbidden
---
{{ include "sallyport.admissionBinding" "sallyport-parts" }}
