# Public records are open, the others need a person's consent, and the keys are never touched.
apiVersion: sallyport.dev/v1alpha1
kind: ToolPolicy
metadata:
  name: data-access
spec:
  protectedPaths: [/records/keys]
  rules:
    - {name: workspace, decision: Allow, match: {within: [/workspace]}}
    - {name: public-records, decision: Allow, match: {roles: [read-path], within: [/records/public]}}
    - name: records
      decision: Escalate
      reason: Customer records need a person's consent.
      match: {roles: [read-path], within: [/records]}
      unless: [{within: [/records/public]}]
  tests:
    - {call: {server: fs, tool: read_text_file, arguments: {path: /records/public/prices.csv}}, expect: Allow}
    - {call: {server: fs, tool: read_text_file, arguments: {path: /records/customers.csv}}, expect: Escalate}
    - {call: {server: fs, tool: write_file, arguments: {path: /records/customers.csv, content: ""}}, expect: Deny}
    - {call: {server: fs, tool: directory_tree, arguments: {path: /records}}, expect: Deny, rule: protected-path}
