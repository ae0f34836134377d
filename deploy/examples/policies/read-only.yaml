# The agent may look at /workspace and its history, and change nothing.
apiVersion: sallyport.dev/v1alpha1
kind: ToolPolicy
metadata:
  name: read-only
spec:
  rules:
    - {name: read, decision: Allow, match: {roles: [read-path], within: [/workspace]}}
    - {name: any-revision, decision: Allow, match: {roles: [git-ref]}}
    - {name: list-folders, decision: Allow, match: {tools: [list_allowed_directories]}}
    - name: no-changes
      decision: Deny
      reason: This sandbox may only read.
      match: {roles: [write-path, delete-path, git-remote]}
  tests:
    - {call: {server: fs, tool: read_text_file, arguments: {path: /workspace/README.md}}, expect: Allow}
    - {call: {server: fs, tool: read_text_file, arguments: {path: /etc/passwd}}, expect: Deny}
    - {call: {server: fs, tool: write_file, arguments: {path: /workspace/a, content: a}}, expect: Deny}
    - {call: {server: git, tool: git_log, arguments: {path: /workspace, branch: main}}, expect: Allow}
    - {call: {server: git, tool: git_push, arguments: {path: /workspace, remote: origin, branch: main}}, expect: Deny}
